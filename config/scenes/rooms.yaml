# The scene of a robot on a base. docs/reference/mobile.md describes the format.
version: 1
rooms:
  - {low: [0, 0], high: [4.2, 4]}
  - {low: [4.2, 0], high: [8, 4]}
doors:
  - {at: [4.2, 2.6]}
furniture:
  - {kind: table, color: brown, at: [2, 0.4], size: [1, 0.6], height: 0.65}
  - {kind: counter, color: white, at: [7.65, 2], size: [0.6, 1.2], height: 0.75}
  - {kind: table, color: blue, at: [5.8, 0.4], size: [0.9, 0.6], height: 0.7}
person: {at: [0.7, 3], yaw: -20}
robot: {at: [2.4, 2.2], yaw: 180}
objects:
  - {name: ball, kind: ball, color: green, at: [1.8, 0.52]}
  - {name: bowl, kind: bowl, color: yellow, at: [2.15, 0.48]}
  - {name: can, kind: can, color: red, at: [7.52, 2.15]}
  - {name: block, kind: block, color: blue, at: [7.55, 1.8]}
  - {name: mug, kind: mug, color: orange, at: [5.8, 0.52], yaw: 90}
