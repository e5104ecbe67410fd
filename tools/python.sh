#!/bin/sh
# Runs a Python that Tutee supports with these arguments, or says how to get one.

candidates() {
  # A sourced ROS works only with the Python that it was built for.
  echo "$AMENT_PREFIX_PATH" | tr : '\n' | while read -r prefix; do
    for rclpy in "$prefix"/lib/python3.*/*-packages/rclpy; do
      [ -n "$prefix" ] && [ -d "$rclpy" ] && basename "${rclpy%/*/rclpy}"
    done
  done
  echo python3 python3.12 python3.13 python3.11
}

supported() {
  "$1" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' 2>/dev/null
}

if [ -n "$PYTHON" ]; then
  supported "$PYTHON" && exec "$PYTHON" "$@"
  found="PYTHON=$PYTHON is not one of those"
else
  for python in .venv/bin/python $(candidates); do
    supported "$python" && exec "$python" "$@"
  done
  found="none of those is on PATH"
fi

echo "tutee: Python 3.11, 3.12 or 3.13 is needed, and $found." >&2
echo "Install one (pyenv and uv need no root), then run: make setup PYTHON=/path/to/python" >&2
exit 1
