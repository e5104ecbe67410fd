"""Guesses the user's next task from habits, and perhaps a model. Start at `anticipator`."""
