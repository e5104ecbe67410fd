cmake_minimum_required(VERSION 3.20)
project(moveit_msgs)

find_package(ament_cmake REQUIRED)
include(../../cmake/interfaces.cmake)
tutee_generate_interfaces("${CMAKE_CURRENT_SOURCE_DIR}"
  builtin_interfaces geometry_msgs sensor_msgs service_msgs shape_msgs std_msgs trajectory_msgs
  object_recognition_msgs octomap_msgs)
ament_package()
