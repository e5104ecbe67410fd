"""The nodes' logic wired together in one process, for tests and benchmarks. Start at `table`."""
