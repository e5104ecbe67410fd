"""Checkpoints run by their makers' own packages, in a child process. Start at `checkpoints`."""
