"""Benchmarks that need no ROS graph."""
