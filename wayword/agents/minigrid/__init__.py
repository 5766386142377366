"""The adapter for Minigrid's BabyAI levels: observations to a map and a world, and steps to motions."""
