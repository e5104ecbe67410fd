"""Thin ROS nodes over `tutee_core`, and the `tutee` command. Private: use the ROS interfaces."""
