"""The nodes' logic wired together in one process, for tests and benchmarks. Start at `table`.

A rig only connects: every call that would cross a topic, a service or an action is a direct one.
"""
