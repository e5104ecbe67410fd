"""Seeing without depth, by fitting solids to outlines. Start at `tracker`."""
