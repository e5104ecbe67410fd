"""Simulators, whose state no part of the robot may read. Start at `simulation`."""
