# Installs lib/tutee/<node> for each node, and the `tutee` command.
#
# They are shell scripts that start the virtual environment's Python, because `ros2 launch` runs
# under the system's, which lacks the libraries.

if(TUTEE_WHEEL)
  # A wheel is installed into the environment itself, wherever that turns out to be.
  set(_python "$(cd -P \"$(dirname \"$0\")/../..\" && pwd)/bin/python")
else()
  set(TUTEE_PYTHON "" CACHE FILEPATH "The Python that runs the nodes")
  if(TUTEE_PYTHON)
    set(_python "${TUTEE_PYTHON}")
  elseif(DEFINED ENV{VIRTUAL_ENV} AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/.venv")
    set(_python "$ENV{VIRTUAL_ENV}/bin/python")
  else()
    set(_python "${CMAKE_CURRENT_SOURCE_DIR}/.venv/bin/python")
  endif()
  message(STATUS "Tutee's nodes will run under ${_python}")
endif()

function(_tutee_install_executable name code)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/executables/${name}")
  configure_file("${CMAKE_CURRENT_SOURCE_DIR}/cmake/executable.sh.in" "${script}" @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
      GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  foreach(destination IN LISTS ARGN)
    install(PROGRAMS "${script}" DESTINATION "${destination}")
  endforeach()
endfunction()

set(_graph "${CMAKE_CURRENT_SOURCE_DIR}/nodes/graph.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${_graph}")
execute_process(
  COMMAND "${Python3_EXECUTABLE}" -c
    "import runpy, sys; print(*runpy.run_path(sys.argv[1])['EXECUTABLES'], sep=';')"
    "${_graph}"
  OUTPUT_VARIABLE _nodes
  OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
foreach(_node IN LISTS _nodes)
  _tutee_install_executable(${_node}
    "from tutee_nodes.main import run_node; sys.exit(run_node(\"${_node}\"))" lib/${PROJECT_NAME})
endforeach()

# pip makes its own `tutee` from the entry point.
if(NOT TUTEE_WHEEL)
  _tutee_install_executable(tutee
    "from tutee_nodes.cli import main; sys.exit(main())" bin lib/${PROJECT_NAME})
endif()
