"""The public path of the adapter's bridge to reinforcement learning."""
