cmake_minimum_required(VERSION 3.20)
project(tutee)

option(TUTEE_WHEEL "Build only what setup.py puts in a wheel beside the Python sources" OFF)
set(TUTEE_PYTHON_ONLY ${TUTEE_WHEEL})

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
ament_get_python_install_dir(PYTHON_INSTALL_DIR)

include(cmake/interfaces.cmake)
tutee_generate_interfaces("${CMAKE_CURRENT_SOURCE_DIR}/msgs"
  action_msgs builtin_interfaces geometry_msgs sensor_msgs service_msgs std_msgs)

include(cmake/compat.cmake)
include(cmake/executables.cmake)

function(install_folder folder destination)
  install(DIRECTORY ${folder}/ DESTINATION "${destination}" PATTERN "__pycache__" EXCLUDE)
endfunction()

install_folder(config share/${PROJECT_NAME}/config)
install_folder(launch share/${PROJECT_NAME}/launch)
if(NOT TUTEE_WHEEL)
  install_folder(nodes ${PYTHON_INSTALL_DIR}/tutee_nodes)
  install_folder(tutee_client ${PYTHON_INSTALL_DIR}/tutee_client)
  install_folder(tutee_core ${PYTHON_INSTALL_DIR}/tutee_core)
  install_folder(config ${PYTHON_INSTALL_DIR}/tutee_core/config)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
