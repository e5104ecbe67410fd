"""The parser node's logic: the grammar first, and a model for the rest. Start at `tiers`."""
