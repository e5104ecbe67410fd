# A Franka Panda with its parallel gripper. docs/reference/profiles.md describes the keys.
version: 1
urdf: package://example-robot-data/robots/panda_description/urdf/panda.urdf
base_frame: panda_link0
tool: {frame: panda_hand, xyz: [0, 0, 0.1034]}
joints: [panda_joint1, panda_joint2, panda_joint3, panda_joint4, panda_joint5, panda_joint6, panda_joint7]
controller: panda_arm_controller/follow_joint_trajectory
home: [0, -0.75, 0, -2.6, 0, 1.85, 0.785]

speed: 0.6
acceleration: 5.0
tool_speed: 0.7
workspace: {low: [0.2, -0.5, 0.005], high: [0.76, 0.5, 0.6]}
placing: {low: [0.3, -0.38, 0], high: [0.7, 0.38, 0]}

moveit: {group: panda_arm}

gripper:
  action: panda_hand_controller/gripper_cmd
  joint: panda_finger_joint1
  open: 0.04
  closed: 0.0
  stroke: 0.08
  effort: 40.0
  depth: 0.03
  tip: 0.01

simulation: {}
