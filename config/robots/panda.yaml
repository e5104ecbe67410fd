# A Franka Panda with its parallel gripper. Metres, radians and seconds.
version: 1
urdf: package://example-robot-data/robots/panda_description/urdf/panda.urdf
base_frame: panda_link0
tool_frame: panda_hand_tcp  # Between the fingertips: z along the fingers, y along the stroke.
joints: [panda_joint1, panda_joint2, panda_joint3, panda_joint4, panda_joint5, panda_joint6, panda_joint7]
controller: panda_arm_controller/follow_joint_trajectory
home: [0, -0.75, 0, -2.6, 0, 1.85, 0.785]  # Out of the camera's way.

speed: 0.6         # Share of the URDF's joint speed limits.
acceleration: 5.0  # Of any joint.
tool_speed: 0.7    # Of the tool point.
workspace:         # The tool point stays inside this box.
  low: [0.2, -0.5, 0.005]
  high: [0.76, 0.5, 0.6]

placing:           # Where on the table things are put down: in reach, and in the camera's view.
  low: [0.3, -0.38, 0]
  high: [0.7, 0.38, 0]

gripper:
  action: panda_hand_controller/gripper_cmd
  joint: panda_finger_joint1
  open: 0.04     # The joint's position when open,
  closed: 0.0    # and when closed.
  stroke: 0.08   # The gap when open.
  effort: 40.0
  depth: 0.03    # How far below an object's top the tool point can go.
  tip: 0.01      # How far the fingers reach past the tool point.

camera:
  color: camera/color/image_raw
  depth: camera/aligned_depth_to_color/image_raw
  info: camera/color/camera_info
