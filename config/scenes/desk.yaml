# Within the reach of a small arm such as the SO-101. Only the simulator reads this.
version: 1
objects:
  - {name: red, kind: block, color: red, at: [0.19, 0.15]}
  - {name: green, kind: block, color: green, at: [0.23, 0.06], yaw: 25}
  - {name: yellow, kind: block, color: yellow, at: [0.14, -0.19], yaw: 60}
  - {name: bowl, kind: bowl, color: blue, at: [0.25, -0.08]}
