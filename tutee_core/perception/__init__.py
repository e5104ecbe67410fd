"""From pictures to tracked, labelled objects. Start at `perception`, then `tracking`."""
