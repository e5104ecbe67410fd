"""An arm on a base. Start at `perception`, `decision` and `executor`, which extend an arm's."""
