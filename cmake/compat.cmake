# Builds the packages in compat/ that this ROS lacks.
#
# They go into a prefix of their own, which is in no ament index and on no library path, and whose
# Python folder comes last in the search. So the real package wins whenever there is one.

include(ExternalProject)

set(_compat_prefix "${CMAKE_CURRENT_BINARY_DIR}/compat/install")
set(_compat_destination "${PYTHON_INSTALL_DIR}/tutee_compat")
string(REPLACE ";" "|" _prefix_path "${CMAKE_PREFIX_PATH};${_compat_prefix}")
set(_compat_moveit_msgs_needs object_recognition_msgs octomap_msgs)

set(_compat_built "")
foreach(_package control_msgs tf2_msgs nav2_msgs hri_msgs ${_compat_moveit_msgs_needs} moveit_msgs)
  find_package(${_package} QUIET)
  if(NOT ${_package}_FOUND)
    message(STATUS "This ROS has no ${_package}: building compat/${_package}")
    ExternalProject_Add(compat_${_package}
      SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/compat/${_package}"
      PREFIX "${CMAKE_CURRENT_BINARY_DIR}/compat/${_package}"
      BUILD_ALWAYS ON
      LIST_SEPARATOR "|"
      CMAKE_ARGS
        --no-warn-unused-cli
        -DBUILD_TESTING=OFF
        -DCMAKE_INSTALL_MESSAGE=NEVER
        "-DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}"
        "-DCMAKE_INSTALL_PREFIX=${_compat_prefix}"
        "-DCMAKE_PREFIX_PATH=${_prefix_path}"
        "-DPython3_EXECUTABLE=${Python3_EXECUTABLE}"
        "-DPython3_INCLUDE_DIR=${Python3_INCLUDE_DIRS}"
        -DPYTHON_INSTALL_DIR=python
        -DTUTEE_PYTHON_ONLY=ON)
    foreach(_needed IN LISTS _compat_${_package}_needs)
      if(TARGET compat_${_needed})
        ExternalProject_Add_StepDependencies(compat_${_package} configure compat_${_needed})
      endif()
    endforeach()
    list(APPEND _compat_built ${_package})
  endif()
endforeach()

if(_compat_built)
  install(DIRECTORY "${_compat_prefix}/lib" "${_compat_prefix}/python"
    DESTINATION "${_compat_destination}"
    PATTERN "*.egg-info" EXCLUDE
    PATTERN "__pycache__" EXCLUDE)

  # A virtual environment reads the first file, and a workspace's setup script the second.
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/tutee_compat.pth" "tutee_compat/python\n")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/tutee_compat.pth" DESTINATION "${PYTHON_INSTALL_DIR}")
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/tutee_compat.dsv"
    "append-non-duplicate;PYTHONPATH;${_compat_destination}/python\n")
  ament_environment_hooks("${CMAKE_CURRENT_BINARY_DIR}/tutee_compat.dsv")
endif()
