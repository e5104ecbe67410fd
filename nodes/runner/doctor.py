"""`tutee doctor`: surveys the live graph, and prints what the core makes of it."""

from __future__ import annotations

import argparse
import os
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial

from rclpy.node import NodeNameNonExistentError
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy, qos_profile_sensor_data
from std_msgs.msg import Bool, Float64

from tutee_core.cell.doctor import Report, all_present, count, diagnose, lines
from tutee_core.cell.survey import Level, Offer, Offers, Survey
from tutee_core.cell.trials import try_models
from tutee_core.errors import InputError, failure
from tutee_core.messages import Code
from tutee_core.robots.profile import load_profile
from tutee_core.settings import PerceptionSettings
from tutee_nodes.base import LATEST
from tutee_nodes.controllers import RosControllers
from tutee_nodes.runner.flags import MODEL_FLAGS, named_models
from tutee_nodes.runner.visitor import Visitor, visiting
from tutee_nodes.sensors import follow_camera, follow_joints, follow_tf

GLANCE, MEASURING = 0.5, 2.0
"""Seconds between looks at the graph, and for which a topic is heard before it is judged."""
_FEEDBACK = "/_action/feedback"


def run_doctor(options: argparse.Namespace) -> None:
    given = named_models(options)
    settings = PerceptionSettings.model_validate(given)
    report = {} if options.models else diagnose(_survey(options), settings.model)
    # With no robot there, the quick answer is the useful one, unless a model was named.
    wanted = "graph" not in report or any(flag in given for flag in MODEL_FLAGS)
    if trying := wanted and options.models is not False:
        report.pop("model", None)
    _show(report)
    for area, finding in try_models(settings) if trying else ():
        report[area] = [finding]
        _show({area: [finding]})
    if faults := count(report, Level.FAULT):
        raise failure(Code.INVALID, f"found {faults} fault{'s' * (faults > 1)}")
    print("No faults.")


def _show(report: Report) -> None:
    for line in lines(report):
        print(line, flush=True)


def _survey(options: argparse.Namespace) -> Survey:
    profile = load_profile(options.robot)
    with visiting("doctor", options.namespace, options.use_sim_time) as node:
        survey = Survey(profile, node.robot_clock, node.get_namespace(), options.use_sim_time)
        domain = os.environ.get("ROS_DOMAIN_ID") or 0
        print(
            f"Checking {options.robot} under {survey.namespace} in ROS domain {domain}.", flush=True
        )
        _subscribe(node, survey)
        _listen(node, survey, options.timeout)
    return survey


def _subscribe(node: Visitor, survey: Survey) -> None:
    """With the QoS that Tutee's own nodes use, so as to hear just what they would."""
    profile, pendant = survey.profile, survey.profile.pendant
    follow_camera(node, profile, survey.camera)
    follow_joints(node, profile, survey.joints)
    follow_tf(node, profile, survey.frames)
    node.follow_lens(profile, partial(setattr, survey, "lens"))
    if profile.urdf_topic:
        node.follow_description(profile.urdf_topic)

    def keep(field: str, message: Bool | Float64) -> None:
        setattr(survey, field, message.data)

    for kind, field, qos in (
        (Float64, "speed_scaling", qos_profile_sensor_data),
        (Bool, "running", qos_profile_sensor_data),
        (Bool, "running", LATEST),
    ):
        if topic := getattr(pendant, field):
            node.create_subscription(kind, topic, partial(keep, field), qos)
    try:
        if profile.actions:  # Making the clients checks each request against its type.
            RosControllers(node, profile)
    except InputError as error:
        survey.unusable_actions = str(error)


def _listen(node: Visitor, survey: Survey, timeout: float) -> None:
    """Until all is well or the time is up, but never cutting short what was just discovered."""
    started = changed = time.monotonic()
    while True:
        node.listen(GLANCE)
        known = survey.topics.keys()
        survey.topics, survey.services = _topics(node), _services(node)
        survey.actions = {
            name.removesuffix(_FEEDBACK): [
                Offer(offer.type.removesuffix("_FeedbackMessage")) for offer in offers
            ]
            for name, offers in survey.topics.items()
            if name.endswith(_FEEDBACK)
        }
        survey.urdf, survey.simulated_time, now = node.urdf, node.simulated_time, time.monotonic()
        if survey.topics.keys() - known:
            changed = min(now, started + timeout)
        if now > changed + MEASURING and (now > started + timeout or all_present(survey)):
            return


def _topics(node: Visitor) -> Offers:
    offers = {
        name: [
            Offer(
                publisher.topic_type,
                publisher.qos_profile.reliability != ReliabilityPolicy.BEST_EFFORT,
                publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL,
            )
            for publisher in node.get_publishers_info_by_topic(name)
        ]
        for name, _ in node.get_topic_names_and_types()
    }
    return {name: publishers for name, publishers in offers.items() if publishers}


def _services(node: Visitor) -> Offers:
    """Node by node, since the graph's own list has the services that only have clients too."""
    offers = defaultdict(list)
    for other in set(node.get_node_names_and_namespaces()):
        with suppress(NodeNameNonExistentError):  # It has just left.
            for name, types in node.get_service_names_and_types_by_node(*other):
                offers[name].append(Offer(types[0]))
    return dict(offers)
