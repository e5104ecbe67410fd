"""The doctor's checks of what the drivers say and serve: pictures, joints, servers, the pendant."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from tutee_core.cell.poses import apart
from tutee_core.cell.survey import (
    Finding,
    Level,
    Survey,
    fault,
    of_type,
    ok,
    skipped,
    warning,
)
from tutee_core.cell.topics import Wanted, absence
from tutee_core.errors import InputError
from tutee_core.perception.images import ImageError, RawImage, decode_colour, decode_depth
from tutee_core.perception.lens import Lens

ARM = "control_msgs/action/FollowJointTrajectory"
GRIPPERS = "control_msgs/action/GripperCommand", "control_msgs/action/ParallelGripperCommand"
MOVEIT = "get_planning_scene", "apply_planning_scene", "check_state_validity", "plan_kinematic_path"
BENT = 5.0
"""Pixels by which distortion may shift a point."""
_ALIGN = "Set camera.depth to depth aligned to colour; a RealSense needs align_depth.enable:=true."


def check_pictures(survey: Survey) -> Iterator[Finding]:
    camera, problems = survey.profile.camera, []
    colour, depth = survey.images.get(camera.color), survey.images.get(camera.depth)
    for key, image, decode in (("color", colour, decode_colour), ("depth", depth, decode_depth)):
        try:
            if image:
                decode(image)
        except ImageError as error:
            text = f"{survey.full(getattr(camera, key))} cannot be read: {error}"
            problems.append(fault(text, f"Change the driver's format, or camera.{key}."))
    if colour and survey.lens:
        problems += _lens(survey.lens, colour, survey.full(camera.info))
    if colour and survey.lens and not camera.depth:
        yield from problems or [ok(f"{colour.width}x{colour.height}, {colour.encoding}, no depth")]
        return
    if not (colour and depth and survey.lens):
        yield from problems or [skipped(f"colour{', depth' * bool(camera.depth)} and camera_info")]
        return
    problems += _alignment(survey, colour, depth)
    if survey.picture is None and not any(found.level is Level.FAULT for found in problems):
        fix = "Have the driver stamp them alike; a RealSense needs enable_sync:=true."
        problems.append(fault("colour and depth are never taken at the same time", fix))
    yield from problems or [
        ok(f"{colour.width}x{colour.height}, {colour.encoding} with aligned {depth.encoding}")
    ]


def _alignment(survey: Survey, colour: RawImage, depth: RawImage) -> Iterator[Finding]:
    sizes = [f"{image.width}x{image.height}" for image in (depth, colour)]
    between = survey.frames.pose(colour.frame, depth.frame, colour.stamp)
    if sizes[0] != sizes[1]:
        yield fault(f"depth is not aligned: it is {sizes[0]}, and colour is {sizes[1]}", _ALIGN)
    elif between is None or apart(between, np.eye(4))[0] > 1:
        text = f"depth is not aligned: it is in {depth.frame}, and colour is in {colour.frame}"
        yield fault(text, _ALIGN)


def _lens(lens: Lens, colour: RawImage, topic: str) -> Iterator[Finding]:
    if not (lens.matrix[0, 0] > 0 and lens.matrix[1, 1] > 0):
        yield fault(f"{topic} has no focal length", "Calibrate the lens with camera_calibration.")
        return
    if (lens.width, lens.height) != (colour.width, colour.height):
        yield fault(
            f"{topic} is for {lens.width}x{lens.height},"
            f" but colour is {colour.width}x{colour.height}",
            "Set camera.info to the colour stream's own camera_info.",
        )
        return
    pixels = np.array([(0.1, 0.1), (0.1, 0.9), (0.9, 0.1), (0.9, 0.9)]) * (lens.width, lens.height)
    rectify = "Rectify colour and depth with image_proc, and name those topics in the profile."
    try:
        shift = np.linalg.norm(lens.straighten(pixels) - pixels, axis=1).max()
    except InputError as error:
        yield warning(str(error), rectify)
    else:
        if shift > BENT:
            text = f"the lens distorts by {shift:.0f} px, and perception takes it to be rectified"
            yield warning(text, rectify)


def check_joints(survey: Survey) -> Iterator[Finding]:
    profile, heard, gripper = survey.profile, survey.positions, survey.profile.gripper
    if not heard:
        yield skipped("joint states")
        return
    topics = {name: survey.full(topic) for name, topic in profile.joint_topics.items()}
    problems = []
    spare = sorted(heard.keys() - {*profile.joints, gripper.joint})
    merge = (
        f"Have the gripper's driver publish to {topics[gripper.joint]} too, or set gripper.joint."
    )
    for key, names, otherwise in (
        ("joints", profile.joints, "Set joints in the profile, or choose another --robot."),
        ("gripper.joint", (gripper.joint,), merge),
    ):
        topic = topics[names[0]]
        if missing := [name for name in names if name not in heard]:
            close = [other for name in missing for other in _renamed(name, spare)]
            fix = f"It has {', '.join(spare)}. {otherwise}" if spare else otherwise
            if len(set(close)) == len(missing):
                fix = f"It has {', '.join(close)}: if those are meant, correct {key}."
            problems.append(fault(f"{topic} lacks {', '.join(missing)}", fix))
        if broken := [name for name in names if not math.isfinite(heard.get(name, 0))]:
            text = f"{topic} has no finite position for {', '.join(broken)}"
            problems.append(fault(text, "Check that its hardware is connected and active."))
    if abs(gripper.gap(heard.get(gripper.joint, gripper.open)) / gripper.stroke - 0.5) > 0.6:
        text = (
            f"{gripper.joint} reads {heard[gripper.joint]:.3g}, but the profile has it go from"
            f" {gripper.open:g} to {gripper.closed:g}"
        )
        fix = "Set gripper.open and gripper.closed to what it reads at its two ends."
        problems.append(fault(text, fix))
    where = " and ".join(dict.fromkeys(topics.values()))
    yield from problems or [ok(f"all {len(profile.joints)} and the gripper's are on {where}")]


def _renamed(name: str, spare: Sequence[str]) -> list[str]:
    """A prefix is the usual difference."""
    prefixed = [other for other in spare if other.endswith(name) or name.endswith(other)]
    return prefixed[:1] or get_close_matches(name, spare, 1, 0.7)


def check_servers(survey: Survey) -> Iterator[Finding]:
    profile, activate = survey.profile, "Start its controller (see ros2 control list_controllers)"
    yield _server(survey, profile.controller, "controller", [ARM], activate)
    yield _server(survey, profile.gripper.action, "gripper.action", GRIPPERS, activate)
    for name, own in profile.actions.items():
        yield _server(survey, own.server, f"actions.{name}.server", [own.type], "Start its node")
    if survey.unusable_actions:
        yield fault(
            survey.unusable_actions, "Source its package, or correct actions in the profile."
        )
    if profile.motion == "moveit":
        yield from (_moveit(survey, service) for service in MOVEIT)


def _server(survey: Survey, name: str, key: str, types: Sequence[str], start: str) -> Finding:
    offers = survey.actions if "/action/" in types[0] else survey.services
    servers = offers.get(full := survey.full(name), ())
    fix = survey.near_miss(name, of_type(offers, types), key) or f"{start}, or set {key}."
    if not servers:
        return fault(f"nothing serves {full}", fix)
    if len(servers) > 1:
        text = f"{len(servers)} nodes serve {full}, and each would act"
        return fault(text, "End all but one, or give each robot its own ROS_DOMAIN_ID.")
    if servers[0].type not in types:
        return fault(f"{full} is a {servers[0].type}, not a {' or '.join(types)}", fix)
    return ok(f"{full} is a {servers[0].type.rpartition('/')[2]}")


def _moveit(survey: Survey, service: str) -> Finding:
    space = survey.profile.moveit.namespace
    full = survey.full(f"{space.rstrip('/')}/{service}" if space else service)
    if survey.services.get(full):
        return ok(f"{full} is served")
    fix = "Start move_group, or set motion to builtin."
    for other in survey.services:
        if other.endswith(f"/{service}"):
            fix = f"There is {other}: set moveit.namespace to {other.rpartition('/')[0] or '/'}."
    return fault(f"nothing serves {full}", fix)


def check_pendant(survey: Survey) -> Iterator[Finding]:
    pendant = survey.profile.pendant
    for key, kind, value, judge in (
        ("speed_scaling", "Float64", survey.speed_scaling, _scaling),
        ("running", "Bool", survey.running, _program),
    ):
        if not (name := getattr(pendant, key)):
            continue
        source = "Start the controller that publishes it"
        topic = Wanted(name, f"pendant.{key}", f"std_msgs/msg/{kind}", source)
        if problem := absence(survey, topic):
            # A simulator has no pendant to watch.
            level = Level.WARNING if survey.use_sim_time else Level.FAULT
            text = f"{problem.text}, so Tutee would not see a protective stop on it"
            yield replace(problem, level=level, text=text)
        elif value is None:
            yield warning(f"{survey.full(name)} is silent", "Check that its controller is active.")
        else:
            yield judge(survey, value)


def _scaling(survey: Survey, value: float) -> Finding:
    full = survey.profile.pendant.full_speed
    if not value > 0:
        return fault(
            "speed scaling is at zero: the arm is paused, or in a protective stop",
            "Clear any stop on the pendant, play its program, and raise the speed slider.",
        )
    if not 0.01 * full < value <= 1.01 * full:
        return warning(
            f"speed scaling reads {value:g}, where the profile has full speed at {full:g}",
            "Set pendant.full_speed to what it reads with the slider at 100%.",
        )
    return ok(f"speed scaling is at {value / full:.0%}")


def _program(_: Survey, running: float) -> Finding:
    if running:
        return ok("the arm's program is running")
    return fault("the arm's program is not running", "Play External Control on the pendant.")
