# Interface generation, shared by Tutee and the packages in compat/.

# The ROS wheels' imported targets name include folders of the machine that built them, and CMake
# refuses a target with a folder that does not exist.
function(_tutee_drop_missing_includes)
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    if(folders)
      set(kept "")
      foreach(folder IN LISTS folders)
        if(EXISTS "${folder}" OR NOT IS_ABSOLUTE "${folder}")
          list(APPEND kept "${folder}")
        endif()
      endforeach()
      set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${kept}")
    endif()
  endforeach()
endfunction()

# The wheels' generator exports numpy's include folder, which CMake refuses when it lies in the
# source tree, as .venv does. Nothing that links to the library needs it.
function(_tutee_keep_numpy_private)
  set(library ${PROJECT_NAME}__rosidl_generator_py)
  set_property(TARGET ${library} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
endfunction()

# The middleware opens type support by file name alone. Loading it with the Python module, from a
# run path, lets that succeed when the package is not on LD_LIBRARY_PATH.
function(_tutee_link_type_support)
  set(module ${PROJECT_NAME}_s__rosidl_typesupport_c)
  target_link_options(${module} PRIVATE "LINKER:--no-as-needed")
  foreach(kind fastrtps_c introspection_c)
    if(TARGET ${PROJECT_NAME}__rosidl_typesupport_${kind})
      target_link_libraries(${module} PRIVATE ${PROJECT_NAME}__rosidl_typesupport_${kind})
    endif()
  endforeach()
endfunction()

# Each generated source spends most of its time on the same headers, so compile them as one. Those of
# rosidl_generator_c cannot be joined, since they repeat the names of their static variables.
function(_tutee_join_sources)
  foreach(kind generator_py typesupport_c typesupport_fastrtps_c typesupport_introspection_c)
    if(TARGET ${PROJECT_NAME}__rosidl_${kind})
      set_target_properties(${PROJECT_NAME}__rosidl_${kind} PROPERTIES
        UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
  endforeach()
endfunction()

# Generate every interface under `folder`. The other arguments are the packages that they use.
macro(tutee_generate_interfaces folder)
  foreach(_package rosidl_default_generators ${ARGN})
    find_package(${_package} REQUIRED)
  endforeach()

  if(TUTEE_PYTHON_ONLY)
    # rclpy needs only the C type support, and C++ takes most of the build's time.
    list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^[a-z_]+_cpp:")
    file(RELATIVE_PATH _libraries "/${PYTHON_INSTALL_DIR}/${PROJECT_NAME}" "/lib")
    set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/${_libraries}")
  endif()

  file(GLOB _interfaces RELATIVE "${folder}" CONFIGURE_DEPENDS
    "${folder}/msg/*.msg" "${folder}/srv/*.srv" "${folder}/action/*.action")
  list(TRANSFORM _interfaces PREPEND "${folder}:")
  rosidl_generate_interfaces(${PROJECT_NAME} ${_interfaces} DEPENDENCIES ${ARGN})

  _tutee_drop_missing_includes()
  _tutee_keep_numpy_private()
  if(TUTEE_PYTHON_ONLY)
    _tutee_link_type_support()
    _tutee_join_sources()
  endif()
endmacro()
