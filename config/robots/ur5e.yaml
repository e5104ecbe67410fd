# A UR5e with a Robotiq 2F-85, and a RealSense on its wrist. docs/reference/profiles.md describes the keys.
version: 1
urdf: robot_description
base_frame: base_link
tool: {frame: robotiq_85_base_link, xyz: [0, 0, 0.151], rpy: [0, 0, 1.5708]}
joints: [shoulder_pan_joint, shoulder_lift_joint, elbow_joint, wrist_1_joint, wrist_2_joint, wrist_3_joint]
controller: scaled_joint_trajectory_controller/follow_joint_trajectory
home: [-0.35, -1.8, 1.5, -1.27, -1.57, 2.79]

speed: 0.5
acceleration: 4.0
tool_speed: 0.7
workspace: {low: [0.2, -0.5, 0.005], high: [0.78, 0.5, 0.7]}
placing: {low: [0.32, -0.36, 0], high: [0.68, 0.36, 0]}

moveit: {group: ur_manipulator}

gripper:
  action: robotiq_gripper_controller/gripper_cmd
  joint: robotiq_85_left_knuckle_joint
  open: 0.0
  closed: 0.7929
  stroke: 0.085
  effort: 40.0
  depth: 0.035
  tip: 0.012
  empty: 0.003

camera:
  views:  # From the left and from the right, 56 cm up.
    - [0.752, -1.63, 1.312, -1.139, -2.194, 1.765]
    - [-1.332, -1.579, 1.174, -0.708, -1.118, 3.868]

pendant:
  speed_scaling: speed_scaling_state_broadcaster/speed_scaling
  running: io_and_status_controller/robot_program_running

simulation:
  urdf: models/ur5e_2f85.urdf.xacro
  camera: {frame: camera_link, xyz: [0, 0, 0.0125]}
  min_depth: 0.2
