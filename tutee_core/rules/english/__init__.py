"""From a rule in plain words to its formula. Start at `reader`."""
