# A node is alive. Once a node has been heard, its silence halts the robot.
string node
string problem       # Why the robot should not move; empty when all is well.
