"""`tutee run` and `tutee chat`."""

from __future__ import annotations

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tutee_nodes.graph import (
    MACHINES,
    RECORDER,
    WORLDS,
    NodeSpec,
    has_screen,
    is_microphone,
    share_of,
)
from tutee_nodes.runner.browser import add_console_flags, console_for
from tutee_nodes.runner.flags import ROBOT_HELP, Commands
from tutee_nodes.runner.prepare_command import prepare_gazebo

if TYPE_CHECKING:
    from tutee_core.speech.replay import Replay
    from tutee_nodes.runner.isolation import SharedDomain

_STARTED = time.monotonic()
_SHARED_DOMAIN = 29
Values = dict[str, dict[str, object]]


def add_run_commands(commands: Commands) -> None:
    run = commands.add_parser("run", help="talk to the simulated robot")
    run.set_defaults(command=_run)
    run.add_argument("--json", action="store_true", help="write events as JSON, one a line")
    run.add_argument(
        "--fast",
        action="store_true",
        default=None,
        help="let the simulator run ahead of the wall clock",
    )
    run.add_argument(
        "--scene", metavar="FILE", help="a table's objects, a home, an ALFWorld game or a kitchen"
    )
    run.add_argument("--home", metavar="DIR", help="where the robot keeps what it learns")
    run.add_argument("--world", choices=WORLDS, default="mujoco", help="the simulator")
    run.add_argument("--robot", metavar="NAME", help=ROBOT_HELP)
    run.add_argument("--domain", metavar="FILE", help="an action description for the home")
    run.add_argument("--hazards", metavar="FILE", help="default rules of your own, or none")
    run.add_argument(
        "--anticipate", action="store_true", default=None, help="let it act on its own ideas"
    )
    run.add_argument("--sdf", metavar="FILE", help="a Gazebo world of your own")
    run.add_argument(
        "--dry-run", action="store_true", default=None, help="tell the plan, and move nothing"
    )
    run.add_argument(
        "--audio", metavar="FILE", help="speech to act on: a recording, or the word microphone"
    )
    run.add_argument(
        "--voice", metavar="NAME", help="speak the replies: espeak-ng, or a Piper voice"
    )
    run.add_argument("--machine", choices=MACHINES, help="run only this one's share of the nodes")
    run.add_argument("--peer", metavar="HOST", help="the other machine's name or address")
    run.add_argument(
        "--ros-domain",
        metavar="N",
        type=int,
        choices=range(102),
        help=f"the same on both machines (default: {_SHARED_DOMAIN})",
    )
    run.add_argument("--params", metavar="FILE", type=Path, help="a ROS parameter file")
    run.add_argument(
        "--record", metavar="FILE", help="save a video: .mp4, .mkv, .mov, .webm or .gif"
    )
    run.add_argument("--bag", metavar="FILE", help="record the topics in an .mcap file")
    run.add_argument(
        "--window",
        action=argparse.BooleanOptionalAction,
        help="show the robot (default: when there is a screen, and without --json)",
    )
    add_console_flags(run)

    chat = commands.add_parser("chat", help="talk to a robot that was started with ros2 launch")
    chat.set_defaults(command=_chat)
    chat.add_argument("--namespace", default="/", help="the one that it was launched in")


def _run(options: argparse.Namespace) -> None:
    from tutee_nodes.runner.session import run_and_converse, run_until_ended

    (nodes, parameters), domain = _chosen(options), _shared_domain(options)
    if domain and options.machine == "workstation":
        greeting = "This is the workstation. Talk on the robot."
        return run_until_ended(nodes, parameters, domain, greeting)
    replay = _prepare(options, parameters)
    run_and_converse(nodes, parameters, options.json, _STARTED, replay, domain)


def simulation_for(flags: Sequence[str]) -> tuple[Sequence[NodeSpec], Values]:
    """What `tutee run` would start with these flags."""
    from tutee_core.errors import InputError

    commands = argparse.ArgumentParser().add_subparsers()
    add_run_commands(commands)
    (parser := commands.choices["run"]).exit_on_error = False
    try:
        options = parser.parse_args(flags)
    except argparse.ArgumentError as error:
        raise InputError(str(error)) from None
    nodes, parameters = _chosen(options)
    _prepare(options, parameters)
    return nodes, parameters


def _chosen(options: argparse.Namespace) -> tuple[Sequence[NodeSpec], Values]:
    from tutee_core.errors import InputError
    from tutee_core.settings import read_parameter_file
    from tutee_nodes.runner.processes import for_nodes

    graph = WORLDS[options.world]
    for flag in ("record", "sdf", "robot", "domain", "window"):
        if getattr(options, flag) and not any(flag in node.arguments for node in graph):
            raise InputError(f"--{flag} does not work with --world {options.world}")
    parameters = read_parameter_file(options.params) if options.params else {}
    extras = (*console_for(options, parameters), *[RECORDER] * (options.bag is not None))
    nodes = share_of(options.machine or "", (*graph, *extras))
    for node, values in for_nodes(nodes, **vars(options)).items():
        parameters.setdefault(node, {}).update(values)
    return nodes, parameters


def _prepare(options: argparse.Namespace, parameters: Values) -> Replay | None:
    """Check the user's files and fetch what is needed, before any node starts."""
    from tutee_core.rules.hazards import load_hazards

    graph = WORLDS[options.world]
    load_hazards(str(parameters["executor"].get("hazards", "")))
    simulator = parameters[graph[-1].name]
    if "window" in graph[-1].arguments:
        simulator.setdefault("window", has_screen() and not options.json)
        _check_table(options.world, simulator)
    else:
        _check_house(options.world, str(simulator.get("scene", "")), options.domain)
    defaults = next(node.defaults for node in graph if node.name == "intake")
    parameters["intake"] = {**defaults, **parameters["intake"]}
    return _prepare_speech(parameters["intake"], options.audio)


def _shared_domain(options: argparse.Namespace) -> SharedDomain | None:
    from tutee_core.errors import InputError
    from tutee_nodes.runner.isolation import SharedDomain

    number = options.ros_domain
    if not (options.machine or options.peer) and number is None:
        return None
    if not (options.machine and options.peer):
        raise InputError("to run on two machines, give each of them --machine and --peer")
    return SharedDomain(options.peer, _SHARED_DOMAIN if number is None else number)


def _check_table(world: str, simulator: dict[str, object]) -> None:
    from tutee_core.robots.description import simulated_urdf
    from tutee_core.robots.profile import load_profile
    from tutee_core.worlds.rooms.scene import scene_for
    from tutee_core.worlds.videos import check_video_path

    simulated_urdf(profile := load_profile(str(simulator.get("robot", "panda"))))
    scene_for(profile, scene := str(simulator.get("scene", "")))
    if simulator.get("record"):
        check_video_path(str(simulator["record"]))
    if world == "gazebo":
        prepare_gazebo(str(simulator.get("sdf", "")), "" if profile.base else scene)


def _check_house(world: str, scene: str, domain: str | None) -> None:
    from tutee_core.errors import InputError
    from tutee_core.house.state import load_house_domain
    from tutee_core.worlds.alfworld.install import prepare
    from tutee_core.worlds.home.layout import load_layout
    from tutee_core.worlds.overcooked.game import Game

    load_house_domain(domain or world)
    if world == "home":
        load_layout(scene)
    elif world == "overcooked":
        Game(scene)
    elif not Path(scene).expanduser().is_file():
        raise InputError("--world alfworld needs a game: give --scene a game.tw-pddl file")
    else:
        prepare()


def _prepare_speech(intake: dict[str, object], audio: str | None) -> Replay | None:
    """Downloads come first, as lines would not wait for them. A file is no business of intake's."""
    from tutee_core.settings import IntakeSettings

    recording = None if audio is None or is_microphone(audio) else Path(audio).expanduser()
    if recording:
        intake["audio"] = ""
    settings = IntakeSettings.model_validate(intake)
    if settings.voice or settings.audio:
        from tutee_core.speech.station import download

        download(settings)
    if not recording:
        return None
    from tutee_core.speech.replay import load_replay

    return load_replay(recording, settings)


def _chat(options: argparse.Namespace) -> None:
    from tutee_nodes.runner.session import join_and_converse

    join_and_converse(options.namespace)
