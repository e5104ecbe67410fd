"""Decision and dialogue in rooms that are seen one at a time. Start at `decision` and `setting`."""
