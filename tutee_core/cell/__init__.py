"""Setting up a real robot: `tutee doctor` starts at `doctor`, `tutee calibrate` at `session`."""
