cmake_minimum_required(VERSION 3.20)
project(nav2_msgs)

find_package(ament_cmake REQUIRED)
include(../../cmake/interfaces.cmake)
tutee_generate_interfaces("${CMAKE_CURRENT_SOURCE_DIR}"
  action_msgs builtin_interfaces geometry_msgs service_msgs)
ament_package()
