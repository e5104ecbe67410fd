# A task tree. The first node is the root.
TaskNode[] nodes
