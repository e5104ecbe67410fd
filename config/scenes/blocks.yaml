# Metres in the arm's base frame: x ahead, y to the robot's left. Only the simulator reads this.
version: 1
objects:
  - {name: red, kind: block, color: red, at: [0.42, 0.2]}
  - {name: green, kind: block, color: green, at: [0.4, 0.0], yaw: 25}
  - {name: yellow, kind: block, color: yellow, at: [0.45, -0.2], yaw: 60}
  - {name: bowl, kind: bowl, color: blue, at: [0.59, 0.06]}
