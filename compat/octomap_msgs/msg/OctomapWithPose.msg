std_msgs/Header header
geometry_msgs/Pose origin
octomap_msgs/Octomap octomap
