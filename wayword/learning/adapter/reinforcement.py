"""An adapted task for stable-baselines3's PPO."""

from wayword.adapter.reinforcement import distil, make_ppo

__all__ = ["distil", "make_ppo"]
