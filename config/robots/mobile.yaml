# A Panda on a round base with a laser scanner and a camera mast. docs/reference/mobile.md describes `base`.
version: 1
extends: panda
home: [-0.4, -1.45, 0, -3.0, 0, 1.55, 0.4]  # Folded within the base's radius.
workspace: {low: [0.04, -0.55, -0.4], high: [0.78, 0.55, 0.6]}
placing: {low: [0.38, -0.3, 0], high: [0.68, 0.3, 0]}
obstacles:
  - {name: pedestal, low: [-0.2, -0.12, -0.5], high: [0.1, 0.12, -0.002]}
  - {name: mast, low: [-0.08, 0.25, -0.5], high: [-0.05, 0.28, 0.62]}
base:
  radius: 0.33
  arm: [0.07, 0, 0.75]
  speed: 0.6
  turn_speed: 1.3
  acceleration: 0.8
simulation:
  camera: {frame: panda_link0, xyz: [0.02, 0.24, 0.6], rpy: [-2.13, 0, -1.570796]}
  focal: 425  # 90 degrees across, as of a RealSense D455.
