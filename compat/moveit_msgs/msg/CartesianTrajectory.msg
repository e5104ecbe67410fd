std_msgs/Header header
string tracked_frame
CartesianTrajectoryPoint[] points
