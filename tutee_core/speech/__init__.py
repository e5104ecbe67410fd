"""The intake node's ears and voice. Start at `station`."""
