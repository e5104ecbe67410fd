"""The doctor's checks of topics: that they exist, their QoS, their rates and their clocks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tutee_core.cell.survey import Arrival, Finding, Survey, fault, of_type, ok, skipped, warning
from tutee_core.clock import OTHER_CLOCK
from tutee_core.perception.compression import is_compressed

IMAGE, TF = "sensor_msgs/msg/Image", "tf2_msgs/msg/TFMessage"
_COMPRESSED = "sensor_msgs/msg/CompressedImage"
TOO_SLOW, SLOW = 2.0, 5.0
"""Hertz. A second of silence halts the arm."""
AHEAD, BEHIND = 0.1, 0.5
"""Seconds. A stamp that runs ahead passes an old picture for a new one."""


@dataclass(frozen=True)
class Wanted:
    """A topic, the profile's key that names it, and what makes a driver publish it."""

    name: str
    key: str
    type: str
    source: str


def absence(survey: Survey, topic: Wanted) -> Finding | None:
    """What is wrong, unless it is published with the right type."""
    name = survey.full(topic.name)
    types = sorted({offer.type for offer in survey.topics.get(name, ())})
    if topic.type in types:
        return None
    camera = survey.profile.camera
    others = set(of_type(survey.topics, [topic.type]))
    others -= {survey.full(taken) for taken in (camera.color, camera.depth)}
    if topic.type == IMAGE:  # Depth is no near miss for colour, nor is depth that is not aligned.
        depth = topic.key == "camera.depth"
        others = {other for other in others if ("depth" in other) == depth}
        others -= {other for other in others if other.endswith("/depth/image_rect_raw")}
    fix = survey.near_miss(topic.name, others, topic.key) or f"{topic.source}, or set {topic.key}."
    if types:
        return fault(f"{name} is a {types[0]}, not a {topic.type}", fix)
    return fault(f"nothing publishes {name}", fix)


def check_topics(survey: Survey) -> Iterator[Finding]:
    camera, driver = survey.profile.camera, "Start the camera's driver"
    aligned = f"{driver} (a RealSense needs align_depth.enable:=true)"
    if camera.usb:
        driver = "Launch Tutee, or ros2 run tutee camera with this profile as robot"
    pictures = (camera.color, "camera.color", driver), (camera.depth, "camera.depth", aligned)
    for topic in (
        Wanted(
            survey.profile.topics.joint_states,
            "topics.joint_states",
            "sensor_msgs/msg/JointState",
            "Start the arm's driver and its joint_state_broadcaster",
        ),
        *(
            Wanted(name, key, _COMPRESSED if is_compressed(name) else IMAGE, source)
            for name, key, source in pictures
            if name
        ),
    ):
        yield absence(survey, topic) or _flow(survey, topic)
    if name := survey.profile.topics.gripper_states:
        kind = "sensor_msgs/msg/JointState"
        hand = Wanted(name, "topics.gripper_states", kind, "Start the gripper's driver")
        yield absence(survey, hand) or _flow(survey, hand)
    info = Wanted(camera.info, "camera.info", "sensor_msgs/msg/CameraInfo", driver)
    if problem := absence(survey, info):
        yield problem
    elif survey.lens is None:
        yield fault(f"{survey.full(camera.info)} is silent", "Read the camera driver's log.")


def _rate(arrivals: Sequence[Arrival]) -> float:
    """By the slower clock, as silence is timed: a simulator may lag behind the wall."""
    first, last = arrivals[0], arrivals[-1]
    spans = [span for span in (last.wall - first.wall, last.stamp - first.stamp) if span > 0]
    return (len(arrivals) - 1) / min(spans) if spans else 0.0


def _flow(survey: Survey, topic: Wanted) -> Finding:
    name, arrivals = survey.full(topic.name), survey.arrivals[topic.name]
    fix = "Raise its rate, and check the load on its machine."
    if topic.type == IMAGE:
        fix = "Lower the resolution, use USB 3 and a wired network, or run Tutee on its machine."
        if not all(offer.reliable for offer in survey.topics[name]):
            fix = "It is best effort, which loses large frames: have the driver publish reliably."
    if not arrivals:
        return fault(
            f"{name} has a publisher, but is silent",
            "Read its driver's log, and check that no firewall lies between the machines."
            + f" {fix}" * (topic.type == IMAGE),
        )
    text = f"{name} comes at {(rate := _rate(arrivals)):.3g} Hz"
    if rate < TOO_SLOW:
        return fault(f"{text}, and a second of silence halts the arm", fix)
    return warning(f"{text}, which is slow", fix) if rate < SLOW else ok(text)


def check_qos(survey: Survey) -> Iterator[Finding]:
    """Tutee takes joints and pictures however they are sent. These it cannot."""
    topics, problems = survey.profile.topics, []
    latched = [topics.tf_static, *filter(None, [survey.profile.urdf_topic])]
    for topic in (topics.tf, *latched):
        offers = survey.topics.get(name := survey.full(topic), ())
        if not all(offer.reliable for offer in offers):
            text = f"{name} has a best-effort publisher, which Tutee cannot hear"
            problems.append(fault(text, "Make its reliability reliable."))
        if topic in latched and not all(offer.latched for offer in offers):
            text = f"{name} has a volatile publisher, which Tutee cannot hear"
            problems.append(fault(text, "Make its durability transient_local."))
    yield from problems or [ok("every publisher can be heard")]


def check_clocks(survey: Survey) -> Iterator[Finding]:
    if survey.use_sim_time and survey.simulated_time is None:
        yield fault(
            "--use-sim-time is given, but nothing publishes /clock",
            "Leave it out for a real robot. For a simulator, unpause it and bridge its clock.",
        )
        return
    streams = {
        survey.full(topic): timed
        for topic, arrivals in survey.arrivals.items()
        # A simulated clock reads 0 until its first message.
        if topic not in survey.profile.joint_topics.values()
        and (timed := [a for a in arrivals if a.now])
    }
    if not streams:
        yield skipped("joint states or pictures")
    elif not survey.use_sim_time and all(_simulated(survey, each) for each in streams.values()):
        yield fault(
            "the robot runs on simulated time",
            "Launch Tutee with use_sim_time:=true, and give this command --use-sim-time.",
        )
    else:
        problems = [found for item in streams.items() if (found := _offset(survey, *item))]
        kind = "simulated time" if survey.use_sim_time else "this machine's clock"
        yield from problems or [ok(f"every stamp follows {kind}")]


def _simulated(survey: Survey, arrivals: Sequence[Arrival]) -> bool:
    last, simulated = arrivals[-1], survey.simulated_time
    return simulated is not None and abs(last.stamp - simulated) < OTHER_CLOCK <= abs(
        last.stamp - last.now
    )


def _offset(survey: Survey, name: str, arrivals: Sequence[Arrival]) -> Finding | None:
    """The quickest message spent the least time on its way, so it shows the clocks best."""
    if not any(arrival.stamp for arrival in arrivals):
        return fault(f"{name} has no stamps", "Have its driver fill in header.stamp.")
    ahead = float(np.max([arrival.stamp - arrival.now for arrival in arrivals]))
    if abs(ahead) >= OTHER_CLOCK and survey.simulated_time is not None:
        return fault(
            f"the clocks are mixed: {name} is stamped {arrivals[-1].stamp:.0f} s,"
            f" and Tutee's clock would read {arrivals[-1].now:.0f} s",
            "Give Tutee and every driver the same use_sim_time.",
        )
    if survey.use_sim_time or -BEHIND < ahead < AHEAD:  # /clock itself comes late by any amount.
        return None
    way = "ahead of" if ahead > 0 else "behind"
    return fault(
        f"{name} is stamped {abs(ahead):.2f} s {way} this machine",
        "Synchronise the machines with chrony or PTP, and have the driver stamp with system time.",
    )
