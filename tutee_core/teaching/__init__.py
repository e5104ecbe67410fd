"""Learned tasks: reading, keeping and changing them. Start at `lessons` and `library`.

The conversation that teaches one is in `dialogue.tutor`.
"""
