"""The executor node's logic. Start at `guard`, which every action passes, and then `executor`."""
