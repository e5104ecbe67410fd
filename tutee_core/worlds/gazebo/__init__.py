"""The robot and its scene in Gazebo. Start at `simulator`."""
