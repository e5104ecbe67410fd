"""`tutee run`: the graph as child processes, and a conversation with it."""
