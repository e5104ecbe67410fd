"""Decision and dialogue for an arm that sees its whole table. Start at `decision` and `setting`."""
