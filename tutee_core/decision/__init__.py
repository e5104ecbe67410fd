"""The decision node's logic in any surroundings: belief, and one task. Start at `decider`."""
