"""Between the core's data classes and ROS messages.

Most classes have the same fields as their message, and convert by name. Trees are flattened here.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import Quaternion, TransformStamped, Vector3
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from tutee import msg
from tutee_core.arrays import Array
from tutee_core.errors import refusal
from tutee_core.language.intents import ROLES, Frame, Intent, IntentKind, Phrase
from tutee_core.memory import shapes
from tutee_core.messages import Code, Literal, Utterance
from tutee_core.motion.trajectory import Trajectory
from tutee_core.perception.compression import unpack
from tutee_core.perception.images import RawImage
from tutee_core.routines import Method, Routine, Step
from tutee_core.tasks import Kind, Task

T = TypeVar("T")
MAX_DEPTH, MAX_NODES = 50, 5000
_INNER = ("anchors", "exceptions")
_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def seconds(time: Time | Duration) -> float:
    return float(time.sec + time.nanosec / 1e9)


def time_to_ros(value: float, kind: Any = Time) -> Any:
    sec, nanosec = divmod(round(value * 1e9), 10**9)
    return kind(sec=sec, nanosec=nanosec)


def to_ros(value: Any, into: Any = None, skip: Sequence[str] = ()) -> Any:
    """A core value as its namesake in `tutee.msg`, or its fields copied into a given message."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, tuple | list):
        return [to_ros(item) for item in value]
    if not is_dataclass(value):
        return value
    message = getattr(msg, type(value).__name__)() if into is None else into
    for name in (field.name for field in fields(value) if field.name not in skip):
        item = getattr(value, name)
        setattr(message, name, time_to_ros(item) if name == "stamp" else to_ros(item))
    return message


def from_ros(kind: type[T], message: Any, **given: Any) -> T:
    """The core value for a message. `given` supplies the fields that do not convert by name."""
    names = _hints(kind).items()
    found = {
        name: _value(hint, getattr(message, name)) for name, hint in names if name not in given
    }
    return kind(**found, **given)


def _value(hint: Any, item: Any) -> Any:
    if get_origin(hint) is tuple:
        return tuple(_value(get_args(hint)[0], part) for part in item)
    if isinstance(item, Time):
        return seconds(item)
    return from_ros(hint, item) if isinstance(hint, type) and is_dataclass(hint) else hint(item)


def intent_to_ros(intent: Intent) -> msg.Intent:
    phrases: list[msg.Phrase] = []

    def add(phrase: Phrase | None) -> int:
        if phrase is None:
            return -1
        inner = {name: [*map(add, getattr(phrase, name))] for name in _INNER}
        phrases.append(to_ros(phrase, msg.Phrase(**inner), _INNER))
        return len(phrases) - 1

    frames = []
    for frame in intent.frames:
        roles = {role: add(getattr(frame, role)) for role in ROLES}
        flat = msg.Frame(themes=[*map(add, frame.themes)], **roles)
        frames.append(to_ros(frame, flat, ("themes", *ROLES)))
    return to_ros(intent, msg.Intent(frames=frames, phrases=phrases), ("frames",))


def intent_from_ros(message: msg.Intent) -> Intent:
    """Another parser may have sent it, so one that is malformed counts as not understood."""
    phrases: list[Phrase] = []

    def one(index: int) -> Phrase | None:
        return phrases[index] if index >= 0 else None

    def several(indices: Iterable[int]) -> tuple[Phrase, ...]:
        return tuple(phrases[index] for index in indices)

    try:
        for part in message.phrases:
            inner = {name: several(getattr(part, name)) for name in _INNER}
            phrases.append(from_ros(Phrase, part, **inner))
        frames = []
        for flat in message.frames:
            roles = {role: one(getattr(flat, role)) for role in ROLES}
            frames.append(from_ros(Frame, flat, themes=several(flat.themes), **roles))
        return from_ros(Intent, message, frames=tuple(frames))
    except (IndexError, ValueError):
        heard = from_ros(Utterance, message.utterance)
        return Intent(heard, IntentKind.UNKNOWN, reason="the parser sent a malformed intent")


def task_to_ros(task: Task) -> msg.Task:
    nodes: list[msg.TaskNode] = []

    def add(node: Task) -> int:
        index = len(nodes)
        nodes.append(to_ros(node, msg.TaskNode(), ("children",)))
        nodes[index].children = [add(child) for child in node.children]
        return index

    add(task)
    return msg.Task(nodes=nodes)


def task_from_ros(message: msg.Task) -> Task:
    used: set[int] = set()

    def build(index: int, depth: int) -> Task:
        if index >= len(message.nodes) or index in used:
            raise refusal(
                Code.INVALID, f"the task is not a tree: node {index} is missing or used twice"
            )
        if depth > MAX_DEPTH or len(used) >= MAX_NODES:
            raise refusal(
                Code.INVALID, f"a task may be {MAX_DEPTH} deep and have {MAX_NODES} nodes"
            )
        used.add(index)
        node = message.nodes[index]
        if node.kind not in list(Kind):
            raise refusal(Code.INVALID, f"'{node.kind}' is not one of {', '.join(Kind)}")
        literals = tuple(from_ros(Literal, literal) for literal in node.literals)
        return Task(
            Kind(node.kind), node.name, literals, tuple(build(i, depth + 1) for i in node.children)
        )

    return build(0, 0)


def routine_to_ros(routine: Routine) -> msg.Routine:
    if reason := shapes.flaw(routine):  # ROS would cut a string short at a NUL, and say nothing.
        raise refusal(Code.INVALID, reason)
    flat: list[msg.Step] = []

    def add(step: Step) -> int:
        inner = {"steps": [*map(add, step.steps)], "otherwise": [*map(add, step.otherwise)]}
        flat.append(msg.Step(kind=step.kind.value, words=step.words, name=step.name, **inner))
        return len(flat) - 1

    methods = [msg.Method(when=one.when, steps=[*map(add, one.steps)]) for one in routine.methods]
    return to_ros(routine, msg.Routine(methods=methods, steps=flat), ("methods",))


def routine_from_ros(message: msg.Routine) -> Routine:
    """Each step is used exactly once, by a later step or by a method."""
    unused: dict[int, Step] = {}
    fault = f"the task '{message.heading}' is not a tree"

    def take(indices: Iterable[int]) -> tuple[Step, ...]:
        try:
            return tuple(unused.pop(index) for index in indices)
        except KeyError as error:
            reason = f"{fault}: step {error} is missing, out of order or used twice"
            raise refusal(Code.INVALID, reason) from None

    if len(message.steps) > shapes.MAX_STEPS:
        raise refusal(Code.INVALID, shapes.TOO_LARGE)
    for index, flat in enumerate(message.steps):
        if flat.kind not in shapes.PARTS:
            raise refusal(Code.INVALID, f"'{flat.kind}' is not one of {', '.join(shapes.PARTS)}")
        inner = take(flat.steps), take(flat.otherwise)
        unused[index] = Step(Kind(flat.kind), flat.words, flat.name, *inner)
    methods = tuple(Method(take(one.steps), one.when) for one in message.methods)
    if unused:
        raise refusal(Code.INVALID, f"{fault}: nothing uses step {min(unused)}")
    routine = Routine(message.heading, methods, tuple(message.also), tuple(message.makes))
    if reason := shapes.flaw(routine):
        raise refusal(Code.INVALID, reason)
    return routine


def image_from_ros(image: Image | CompressedImage) -> RawImage:
    stamp, frame = seconds(image.header.stamp), image.header.frame_id
    if isinstance(image, CompressedImage):
        return unpack(stamp, frame, image.format, image.data)
    layout = image.width, image.height, image.encoding, image.step
    return RawImage(stamp, frame, *layout, image.data, bool(image.is_bigendian))


def image_to_ros(pixels: Any, encoding: str) -> Image:
    height, width = pixels.shape[:2]
    image = Image(height=height, width=width, encoding=encoding, step=pixels.nbytes // height)
    image.data = array("B", pixels.tobytes())
    return image


def lens_to_ros(matrix: Array, width: int, height: int) -> CameraInfo:
    """Of pictures that have no distortion."""
    return CameraInfo(
        width=width,
        height=height,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=matrix.ravel().tolist(),
        r=np.eye(3).ravel().tolist(),
        p=np.column_stack([matrix, np.zeros(3)]).ravel().tolist(),
    )


def transform_to_ros(
    header: Header, child: str, xyz: Sequence[float], xyzw: Sequence[float]
) -> TransformStamped:
    link = TransformStamped(header=header, child_frame_id=child)
    link.transform.translation = Vector3(**dict(zip("xyz", map(float, xyz), strict=True)))
    link.transform.rotation = Quaternion(**dict(zip("xyzw", xyzw, strict=True)))
    return link


def trajectory_to_ros(trajectory: Trajectory) -> JointTrajectory:
    """Without its first point, since a controller starts from where the arm is."""
    velocities = trajectory.velocities
    points = [
        JointTrajectoryPoint(
            positions=trajectory.positions[i].tolist(),
            velocities=[] if velocities is None else velocities[i].tolist(),
            time_from_start=time_to_ros(trajectory.times[i], Duration),
        )
        for i in range(1, len(trajectory.times))
    ]
    return JointTrajectory(joint_names=list(trajectory.joints), points=points)


def trajectory_from_ros(message: JointTrajectory) -> Trajectory:
    points, size = message.points, len(message.joint_names)
    if any(len(point.positions) != size for point in points):
        raise refusal(Code.INVALID, "each point needs a position for each joint")
    timed = bool(points) and all(len(point.velocities) == size for point in points)
    return Trajectory(
        tuple(message.joint_names),
        np.array([seconds(point.time_from_start) for point in points]),
        np.array([point.positions for point in points]),
        np.array([point.velocities for point in points]) if timed else None,
    )
