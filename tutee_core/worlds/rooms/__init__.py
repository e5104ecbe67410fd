"""Rooms for a robot on a base, in MuJoCo. Start at `simulator`."""
