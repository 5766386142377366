"""Agents for environments that call them, step by step."""

from wayword.agents.babyai import BabyAIAgent

__all__ = ["BabyAIAgent"]
