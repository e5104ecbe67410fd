# An SO-101 follower arm, under Tutee's own driver. docs/reference/so101.md sets it up, and docs/reference/profiles.md
# describes the keys.
version: 1
urdf: package://example-robot-data/robots/so_arm_description/urdf/so101.urdf
slices: {wrist_roll_follower_so101_v1.stl: 10, moving_jaw_so101_v1.stl: 9}
base_frame: base_link
tool: {frame: gripper_link, xyz: [0, -0.0002, -0.098], rpy: [3.141593, 0, 1.570796]}
joints: [shoulder_pan, shoulder_lift, elbow_flex, wrist_flex, wrist_roll]
controller: arm_controller/follow_joint_trajectory
home: [0, -1.2, 0.25, 1.55, -1.52]
folds: true

speed: 0.15  # The URDF allows 10 rad/s, which is twice what the servos can do.
acceleration: 4.0
tool_speed: 0.4
tolerance: 0.03
workspace: {low: [0.02, -0.38, 0.004], high: [0.4, 0.38, 0.32]}
placing: {low: [0.12, -0.27, 0], high: [0.32, 0.27, 0]}

gripper:
  action: gripper_controller/gripper_cmd
  joint: gripper
  open: 0.86
  closed: -0.1745
  stroke: 0.083
  effort: 12.0
  depth: 0.02
  tip: 0.007
  empty: 0.0025
  fixed_jaw: -0.0079
  overhang: 0.014

simulation:
  scene: ../scenes/desk.yaml
  camera: {frame: base_link, xyz: [0.55, 0, 0.52], rpy: [-2.5, 0, 1.570796]}
