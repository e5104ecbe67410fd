"""An arm's kinematics, grasps and paths. Nothing here moves it. Start at `kinematics`."""
