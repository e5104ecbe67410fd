"""What a run leaves behind to look back on: the log, and bags."""
