"""Reasoning with an action description, by ASP. Start at `domain`, then `planner`."""
