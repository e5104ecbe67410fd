# A UFACTORY xArm 6 with the xArm Gripper, under xarm_ros2. docs/reference/profiles.md describes the keys.
version: 1
urdf: robot_description
base_frame: link_base
tool: {frame: xarm_gripper_base_link, xyz: [0, 0, 0.162]}
joints: [joint1, joint2, joint3, joint4, joint5, joint6]
controller: xarm6_traj_controller/follow_joint_trajectory
home: [0, -0.6, -0.9, 0, 1.5, 0]

speed: 0.4
acceleration: 4.0
tool_speed: 0.6
workspace: {low: [0.18, -0.5, 0.005], high: [0.7, 0.5, 0.6]}
placing: {low: [0.3, -0.3, 0], high: [0.6, 0.3, 0]}

moveit: {group: xarm6}

# The driver reports the gripper only while that has a goal. The relay on joint_states repeats it.
topics:
  joint_states: xarm/joint_states
  gripper_states: joint_states

gripper:
  action: xarm_gripper/gripper_action
  joint: drive_joint
  open: 0.0
  closed: 0.85
  stroke: 0.085
  effort: 0.0  # The driver does not read it.
  depth: 0.035
  tip: 0.013
  empty: 0.003
