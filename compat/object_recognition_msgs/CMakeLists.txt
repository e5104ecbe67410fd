cmake_minimum_required(VERSION 3.20)
project(object_recognition_msgs)

find_package(ament_cmake REQUIRED)
include(../../cmake/interfaces.cmake)
tutee_generate_interfaces("${CMAKE_CURRENT_SOURCE_DIR}")
ament_package()
