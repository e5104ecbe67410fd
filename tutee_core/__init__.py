"""Tutee's logic. It never imports ROS, and it is private: use the ROS interfaces or the command."""
