"""What a user says of a robot: its profile and its URDF. Start at `profile`."""
