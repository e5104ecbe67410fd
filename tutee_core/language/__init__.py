"""From a line of text to an intent, with no language model. Start at `intents`, then `parser`."""
