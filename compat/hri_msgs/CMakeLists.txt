cmake_minimum_required(VERSION 3.20)
project(hri_msgs)

find_package(ament_cmake REQUIRED)
include(../../cmake/interfaces.cmake)
tutee_generate_interfaces("${CMAKE_CURRENT_SOURCE_DIR}"
  std_msgs)
ament_package()
