"""The memory node's logic, which stores and never reasons. Start at `protocol`, then `store`."""
