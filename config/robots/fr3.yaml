# A Franka FR3 with the Franka Hand, under franka_ros2. docs/reference/profiles.md describes the keys.
version: 1
urdf: robot_description
base_frame: fr3_link0
tool: {frame: fr3_hand, xyz: [0, 0, 0.1034]}
joints: [fr3_joint1, fr3_joint2, fr3_joint3, fr3_joint4, fr3_joint5, fr3_joint6, fr3_joint7]
controller: fr3_arm_controller/follow_joint_trajectory
home: [0, -0.75, 0, -2.6, 0, 1.85, 0.785]

speed: 0.5
acceleration: 4.0
tool_speed: 0.7
tolerance: 0.03  # Its controller is a spring with no integral term, and a soft one at the wrist.
workspace: {low: [0.2, -0.5, 0.005], high: [0.76, 0.5, 0.6]}
placing: {low: [0.3, -0.38, 0], high: [0.7, 0.38, 0]}

moveit: {group: fr3_arm}

# The drivers' own topics. joint_states is a relay, which goes on repeating a driver that has died.
topics:
  joint_states: franka/joint_states
  gripper_states: franka_gripper/joint_states

gripper:
  action: franka_gripper/gripper_action
  joint: fr3_finger_joint1
  open: 0.0395  # It aborts a goal past the width that it measured in homing.
  closed: 0.0
  stroke: 0.079
  effort: 40.0
  depth: 0.03
  tip: 0.01
  squeeze: 0.003  # A grasp fails unless the fingers stop within 5 mm of its goal.
