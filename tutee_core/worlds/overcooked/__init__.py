"""Overcooked-AI as a world without physics. Start at `kitchen`."""
