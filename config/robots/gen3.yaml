# A 7-joint Kinova Gen3 with a Robotiq 2F-85, under ros2_kortex. docs/reference/profiles.md describes the keys.
version: 1
urdf: robot_description
base_frame: base_link
tool: {frame: robotiq_85_base_link, xyz: [0, 0, 0.151], rpy: [0, 0, 1.5708]}
joints: [joint_1, joint_2, joint_3, joint_4, joint_5, joint_6, joint_7]
controller: joint_trajectory_controller/follow_joint_trajectory
home: [0, 0.05, 3.1416, -1.7, 0, -1.3916, 1.5708]  # The elbow bends as in Kinova's own Home.

speed: 0.6
acceleration: 2.0
tool_speed: 0.5
workspace: {low: [0.2, -0.5, 0.005], high: [0.76, 0.5, 0.7]}
placing: {low: [0.32, -0.3, 0], high: [0.64, 0.3, 0]}

moveit: {group: manipulator}

gripper:
  action: robotiq_gripper_controller/gripper_cmd
  joint: robotiq_85_left_knuckle_joint
  open: 0.0
  closed: 0.8
  stroke: 0.085
  effort: 0.0  # The force is the description's gripper_max_force.
  depth: 0.035
  tip: 0.012
  empty: 0.003
