# A node is alive. Once a node has been heard, its silence halts the robot.
string node
string problem       # Why the robot should not move; empty when all is well.
uint64 started_ns    # When its process started, by the wall clock. It changes with a restart.
string host          # The machine and the process,
uint32 pid           # so that a watchdog there can end one that has frozen.
