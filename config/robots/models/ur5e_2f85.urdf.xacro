<?xml version="1.0"?>
<!-- A UR5e with a Robotiq 2F-85 and a wrist camera, as boxes and cylinders, for simulation only.
     Names, joint origins and limits are those of the makers' ur_description and
     robotiq_description. A real arm's description comes from its own driver. -->
<robot name="ur5e" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:property name="silver" value="0.76 0.78 0.8 1"/>
  <xacro:property name="blue" value="0.45 0.66 0.82 1"/>
  <xacro:property name="black" value="0.14 0.14 0.15 1"/>

  <xacro:macro name="solid" params="xyz rpy rgba *shape">
    <collision>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><xacro:insert_block name="shape"/></geometry>
    </collision>
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><xacro:insert_block name="shape"/></geometry>
      <material name=""><color rgba="${rgba}"/></material>
    </visual>
  </xacro:macro>
  <xacro:macro name="tube" params="radius length xyz rpy:='0 0 0' rgba:=${silver}">
    <xacro:solid xyz="${xyz}" rpy="${rpy}" rgba="${rgba}">
      <cylinder radius="${radius}" length="${length}"/>
    </xacro:solid>
  </xacro:macro>
  <xacro:macro name="bar" params="size xyz rpy:='0 0 0' rgba:=${black}">
    <xacro:solid xyz="${xyz}" rpy="${rpy}" rgba="${rgba}"><box size="${size}"/></xacro:solid>
  </xacro:macro>
  <xacro:macro name="weight" params="kg xyz:='0 0 0' radius:=0.05">
    <xacro:property name="i" value="${kg * radius**2}"/>
    <inertial>
      <origin xyz="${xyz}"/>
      <mass value="${kg}"/>
      <inertia ixx="${i}" iyy="${i}" izz="${i}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </xacro:macro>
  <xacro:macro name="weld" params="parent child xyz:='0 0 0' rpy:='0 0 0'">
    <joint name="${parent}-${child}" type="fixed">
      <parent link="${parent}"/><child link="${child}"/><origin xyz="${xyz}" rpy="${rpy}"/>
    </joint>
  </xacro:macro>
  <xacro:macro name="axis" params="name parent child xyz effort rpy:='0 0 0' turns:=1">
    <joint name="${name}_joint" type="revolute">
      <parent link="${parent}"/><child link="${child}"/><origin xyz="${xyz}" rpy="${rpy}"/>
      <axis xyz="0 0 1"/>
      <limit lower="${-2 * pi * turns}" upper="${2 * pi * turns}" velocity="${pi}" effort="${effort}"/>
    </joint>
  </xacro:macro>

  <link name="base_link"/>
  <link name="base_link_inertia">
    <xacro:tube radius="0.075" length="0.098" xyz="0 0 0.05"/>
  </link>
  <link name="shoulder_link">
    <xacro:weight kg="3.7"/>
    <xacro:tube radius="0.06" length="0.13" xyz="0 0 0.003" rgba="${blue}"/>
  </link>
  <link name="upper_arm_link">
    <xacro:weight kg="8.4" xyz="-0.21 0 0.138" radius="0.12"/>
    <xacro:tube radius="0.06" length="0.14" xyz="0 0 0.135" rgba="${blue}"/>
    <xacro:tube radius="0.048" length="0.425" xyz="-0.2125 0 0.138" rpy="0 ${pi / 2} 0"/>
    <xacro:tube radius="0.06" length="0.14" xyz="-0.425 0 0.135" rgba="${blue}"/>
  </link>
  <link name="forearm_link">
    <xacro:weight kg="2.3" xyz="-0.2 0 0.007" radius="0.11"/>
    <xacro:tube radius="0.058" length="0.11" xyz="0 0 0.01"/>
    <xacro:tube radius="0.04" length="0.392" xyz="-0.196 0 0.007" rpy="0 ${pi / 2} 0"/>
    <xacro:tube radius="0.04" length="0.125" xyz="-0.3922 0 0.015" rgba="${blue}"/>
  </link>
  <link name="wrist_1_link">
    <xacro:weight kg="1.2"/>
    <xacro:tube radius="0.04" length="0.11" xyz="0 0 0" rpy="${pi / 2} 0 0" rgba="${blue}"/>
  </link>
  <link name="wrist_2_link">
    <xacro:weight kg="1.2"/>
    <xacro:tube radius="0.04" length="0.11" xyz="0 0 0" rpy="${pi / 2} 0 0" rgba="${blue}"/>
  </link>
  <link name="wrist_3_link">
    <xacro:weight kg="0.2"/>
    <xacro:tube radius="0.038" length="0.046" xyz="0 0 -0.023"/>
  </link>
  <link name="tool0"/>
  <xacro:weld parent="base_link" child="base_link_inertia" rpy="0 0 ${pi}"/>
  <xacro:axis name="shoulder_pan" parent="base_link_inertia" child="shoulder_link" xyz="0 0 0.1625" effort="150"/>
  <xacro:axis name="shoulder_lift" parent="shoulder_link" child="upper_arm_link" xyz="0 0 0" rpy="${pi / 2} 0 0" effort="150"/>
  <xacro:axis name="elbow" parent="upper_arm_link" child="forearm_link" xyz="-0.425 0 0" effort="150" turns="0.5"/>
  <xacro:axis name="wrist_1" parent="forearm_link" child="wrist_1_link" xyz="-0.3922 0 0.1333" effort="28"/>
  <xacro:axis name="wrist_2" parent="wrist_1_link" child="wrist_2_link" xyz="0 -0.0997 0" rpy="${pi / 2} 0 0" effort="28"/>
  <xacro:axis name="wrist_3" parent="wrist_2_link" child="wrist_3_link" xyz="0 0.0996 0" rpy="${-pi / 2} 0 0" effort="28"/>
  <xacro:weld parent="wrist_3_link" child="tool0"/>

  <link name="camera_link">
    <xacro:weight kg="0.1"/>
    <xacro:bar size="0.09 0.025 0.025" xyz="0 0 0" rgba="${silver}"/>
  </link>
  <xacro:weld parent="tool0" child="camera_link" xyz="0 0.06 0.015"/>

  <link name="robotiq_85_base_link">
    <xacro:weight kg="0.8" xyz="0 0 0.03"/>
    <xacro:tube radius="0.0375" length="0.05" xyz="0 0 0.014" rgba="${black}"/>
    <xacro:bar size="0.085 0.06 0.036" xyz="0 0 0.057"/>
  </link>
  <xacro:weld parent="tool0" child="robotiq_85_base_link" xyz="0 0 0.011"/>

  <!-- Each finger is a parallelogram: its tip turns back by as much as its knuckle turns in. -->
  <xacro:macro name="knuckle" params="name parent xyz factor">
    <joint name="robotiq_85_${name}_joint" type="revolute">
      <parent link="robotiq_85_${parent}_link"/><child link="robotiq_85_${name}_link"/>
      <origin xyz="${xyz}"/>
      <axis xyz="0 -1 0"/>
      <limit lower="${min(0, 0.8 * factor)}" upper="${max(0, 0.8 * factor)}" velocity="0.5" effort="50"/>
      <xacro:unless value="${name == 'left_knuckle'}">
        <mimic joint="robotiq_85_left_knuckle_joint" multiplier="${factor}"/>
      </xacro:unless>
    </joint>
  </xacro:macro>
  <xacro:macro name="finger" params="side s">
    <link name="robotiq_85_${side}_knuckle_link">
      <xacro:weight kg="0.06" xyz="${s * 0.025} 0 0.01" radius="0.02"/>
      <xacro:bar size="0.04 0.017 0.014" xyz="${s * 0.016} 0 -0.002"/>
      <xacro:bar size="0.014 0.027 0.056" xyz="${s * 0.034} 0 0.02" rpy="0 ${s * 0.12} 0"/>
    </link>
    <link name="robotiq_85_${side}_finger_tip_link">
      <xacro:weight kg="0.04" xyz="${-s * 0.015} 0 0.016" radius="0.02"/>
      <xacro:bar size="0.028 0.027 0.018" xyz="${-s * 0.008} 0 0.003"/>
      <xacro:bar size="0.012 0.022 0.038" xyz="${-s * 0.0193} 0 0.032"/>
    </link>
    <xacro:knuckle name="${side}_knuckle" parent="base" xyz="${s * 0.0306} 0 0.0549" factor="${s}"/>
    <xacro:knuckle name="${side}_finger_tip" parent="${side}_knuckle" xyz="${s * 0.03716} 0 0.04342" factor="${-s}"/>
  </xacro:macro>
  <xacro:finger side="left" s="1"/>
  <xacro:finger side="right" s="-1"/>
</robot>
