"""Turns a survey of a live robot into findings, each fault with its fix."""

from __future__ import annotations

import json
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from tutee_core.cell.drivers import check_joints, check_pendant, check_pictures, check_servers
from tutee_core.cell.layout import Layout, check_frames
from tutee_core.cell.survey import Finding, Level, Survey, fault, ok, skipped, warning
from tutee_core.cell.topics import Wanted, absence, check_clocks, check_qos, check_topics
from tutee_core.errors import InputError
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.encoder import is_encoder
from tutee_core.robots.description import read_urdf

Report = dict[str, list[Finding]]
"""By the area that was checked."""

_LIVE = {
    "topics": check_topics,
    "qos": check_qos,
    "clocks": check_clocks,
    "camera": check_pictures,
    "frames": check_frames,
    "joints": check_joints,
    "servers": check_servers,
    "pendant": check_pendant,
}
_EVERY_NODES = ("/rosout", "/parameter_events")


def all_present(survey: Survey) -> bool:
    """Whether listening for longer could change nothing for the better."""
    found = (finding for check in _LIVE.values() for finding in check(survey))
    described = bool(survey.urdf) or not survey.profile.urdf_topic
    return described and not any(each.level in (Level.FAULT, Level.SKIPPED) for each in found)


def diagnose(survey: Survey, model: str) -> Report:
    if all(topic in _EVERY_NODES for topic in survey.topics):
        text = "nothing is publishing in this ROS domain"
        fix = (
            "Start the robot's drivers. If they run, give this shell their ROS_DOMAIN_ID and"
            " RMW_IMPLEMENTATION. On a slow network, raise --timeout."
        )
        return {"graph": [fault(text, fix)], "model": list(check_model(model))}
    report = {area: list(check(survey)) for area, check in _LIVE.items()}
    kinematics, described = _description(survey)
    report["urdf"] = [described]
    layout = Layout(survey, kinematics) if kinematics else None
    for area, check in (
        ("table", Layout.check_table),
        ("poses", Layout.check_poses),
        ("coverage", Layout.check_coverage),
    ):
        report[area] = list(check(layout)) if layout else [skipped("a URDF")]
    return report | {"model": list(check_model(model))}


def _description(survey: Survey) -> tuple[Kinematics | None, Finding]:
    profile = survey.profile
    if (topic := profile.urdf_topic) and not survey.urdf:
        wanted = Wanted(topic, "urdf", "std_msgs/msg/String", "Start robot_state_publisher")
        fix = "Publish it as robot_state_publisher does, or set urdf to a file."
        return None, absence(survey, wanted) or fault(f"{survey.full(topic)} is silent", fix)
    try:
        urdf = survey.urdf if topic else read_urdf(profile.urdf, profile.xacro_args)
        kinematics = Kinematics(profile, urdf)
    except InputError as error:
        return None, fault(
            str(error),
            "The URDF must have the profile's joints and links, the gripper's too, and its"
            " collision meshes must be on this machine.",
        )
    if not (shapes := len(kinematics.boxes)):
        fix = "Give each link a <collision>: Tutee plans with them, and tells the arm from objects."
        return None, fault("the URDF has no collision shapes", fix)
    return kinematics, ok(f"it fits the profile, and its {shapes} collision shapes load")


def check_model(name: str) -> Iterator[Finding]:
    """By its files alone, since loading it takes many seconds."""
    if missing := [module for module in ("torch", "transformers") if not find_spec(module)]:
        yield fault(f"{' and '.join(missing)} cannot be imported", "Install Tutee's dependencies.")
        return
    from huggingface_hub import try_to_load_from_cache
    from safetensors import SafetensorError, safe_open

    again = "Delete that folder, and download the model again."
    try:
        config = Path(name, "config.json")
        if not config.is_file():
            if not isinstance(cached := try_to_load_from_cache(name, config.name), str):
                fix = "Run tutee prepare while online, or Tutee downloads it when it starts."
                yield warning(f"{name} is not on this machine", fix)
                return
            config = Path(cached)
    except ValueError:
        yield fault(f"{name} is neither a model's folder nor its name", "Correct --model.")
        return
    try:
        kind = str(json.loads(config.read_bytes())["model_type"])
        for weights in config.parent.glob("*.safetensors"):
            safe_open(weights, "numpy")
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        yield fault(f"the model in {config.parent} is damaged: {error}", again)
        return
    if not is_encoder(kind):
        yield fault(f"{name} is a {kind} model", "Give perception a SigLIP or CLIP model.")
    elif not any(file.suffix in (".safetensors", ".bin") for file in config.parent.iterdir()):
        yield fault(f"the model in {config.parent} has no weights", again)
    else:
        yield ok(f"{name} is on this machine")


def count(report: Report, level: Level) -> int:
    return sum(finding.level is level for findings in report.values() for finding in findings)


def lines(report: Report) -> Iterator[str]:
    for area, findings in report.items():
        for finding in findings:
            yield f"{finding.level:<9}{area:<10}{finding.text}"
            if finding.fix:
                yield f"{'':<14}fix: {finding.fix}"
