"""What a plan must not do: prohibitions, kept states and standing rules."""
