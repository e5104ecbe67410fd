"""The `tutee` command. Heavy imports wait until a subcommand needs them."""

from __future__ import annotations

import argparse
import importlib
import io
import json
import logging
import os
import signal
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from tutee_nodes.graph import MACHINES, WORLDS, has_screen, is_microphone, share_of
from tutee_nodes.runner.cell_commands import add_cell_commands
from tutee_nodes.runner.language_commands import add_language_commands
from tutee_nodes.runner.look_command import add_look_command
from tutee_nodes.runner.so101_commands import add_so101_commands
from tutee_nodes.runner.task_commands import add_task_commands
from tutee_nodes.runner.verify_commands import add_verify_command

if TYPE_CHECKING:
    from tutee_core.speech.replay import Replay
    from tutee_nodes.runner.isolation import SharedDomain

_STARTED = time.monotonic()
BENCHMARKS = {
    "tabletop": "tutee_core.bench.tabletop",
    "fetch": "tutee_core.bench.fetch",
    "latency": "tutee_nodes.runner.latency",
    "stop": "tutee_nodes.runner.stopping",
    "crashes": "tutee_nodes.runner.crashes",
    "teaching": "tutee_core.bench.teaching",
    "masks": "tutee_core.bench.bin_masks",
    "vision": "tutee_core.bench.vision",
    "photos": "tutee_core.bench.photos",
    "dialogue": "tutee_core.bench.dialogue",
    "alfworld": "tutee_core.bench.alfworld",
    "skills": "tutee_core.bench.skills",
    "anticipation": "tutee_core.bench.anticipation",
    "household": "tutee_core.bench.household",
    "hazards": "tutee_core.bench.hazards",
    "planner": "tutee_core.bench.planner",
    "routines": "tutee_core.bench.routines",
    "shield": "tutee_core.bench.shield",
    "huric": "tutee_core.bench.huric",
    "offtopic": "tutee_core.bench.offtopic",
    "rules": "tutee_core.bench.rules",
    "parser": "tutee_core.bench.tiers",
    "speech": "tutee_core.bench.speech",
}
_OWN_FLAGS = {"goals": "alfworld", "demos": "skills", "agent": "skills", "hard": "tabletop"}
_SHARED_DOMAIN = 29
ROBOT_HELP = "a shipped profile (panda, fr3, ur5e, xarm, gen3, so101, mobile) or a profile's file"


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above zero")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tutee", description="A robot that people teach by talking to it."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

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
    run.add_argument(
        "--window",
        action=argparse.BooleanOptionalAction,
        help="show the robot (default: when there is a screen, and without --json)",
    )

    chat = commands.add_parser("chat", help="talk to a robot that was started with ros2 launch")
    chat.set_defaults(command=_chat)
    chat.add_argument("--namespace", default="/", help="the one that it was launched in")

    bench = commands.add_parser("bench", help="run a benchmark")
    bench.set_defaults(command=_bench)
    bench.add_argument("name", choices=BENCHMARKS)
    bench.add_argument(
        "--data", metavar="DIR", type=Path, help="a data set's folder, for benchmarks that read one"
    )
    bench.add_argument(
        "--json", action="store_true", help="end with the figures as one JSON object"
    )
    bench.add_argument("--robot", metavar="NAME", default="panda", help=ROBOT_HELP)
    bench.add_argument(
        "--count", metavar="N", type=_positive, help="how many scenes, sentences or stops"
    )
    bench.add_argument("--seed", metavar="N", type=int, default=0, help="for other random scenes")
    bench.add_argument(
        "--goals", choices=("templated", "human"), help="for alfworld: whose wording"
    )
    bench.add_argument("--demos", metavar="FILE", type=Path, help="for skills: what to learn from")
    bench.add_argument("--agent", action="store_true", help="for skills: let a language model play")
    bench.add_argument(
        "--hard", action="store_true", help="for tabletop: crowded groceries and a noisy camera"
    )

    add_task_commands(commands)
    add_so101_commands(commands)
    add_verify_command(commands)
    add_look_command(commands)
    add_language_commands(commands, ROBOT_HELP)
    add_cell_commands(commands, ROBOT_HELP)

    prepare = commands.add_parser(
        "prepare", help="download the models, and check that rendering works"
    )
    prepare.set_defaults(command=_prepare)
    prepare.add_argument(
        "--world", choices=WORLDS, default="mujoco", help="gazebo and the games are fetched"
    )
    prepare.add_argument("--spot", action="store_true", help="also fetch Spot, the model checker")
    prepare.add_argument(
        "--originals",
        action="store_true",
        help="also install groundingdino-py and segment-anything, for .pth checkpoints (6 GB)",
    )
    return parser


def _run(options: argparse.Namespace) -> None:
    from tutee_core.errors import InputError
    from tutee_core.rules.hazards import load_hazards
    from tutee_core.settings import read_parameter_file
    from tutee_nodes.runner.processes import for_nodes
    from tutee_nodes.runner.session import run_and_converse, run_until_ended

    graph = WORLDS[options.world]
    for flag in ("record", "sdf", "robot", "domain", "window"):
        if getattr(options, flag) and not any(flag in node.arguments for node in graph):
            raise InputError(f"--{flag} does not work with --world {options.world}")
    parameters = read_parameter_file(options.params) if options.params else {}
    nodes, domain = share_of(options.machine or "", graph), _shared_domain(options)
    for node, values in for_nodes(nodes, **vars(options)).items():
        parameters.setdefault(node, {}).update(values)
    if domain and options.machine == "workstation":
        greeting = "This is the workstation. Talk on the robot."
        return run_until_ended(nodes, parameters, domain, greeting)
    load_hazards(str(parameters["executor"].get("hazards", "")))
    simulator = parameters[graph[-1].name]
    if "window" in graph[-1].arguments:
        simulator.setdefault("window", has_screen() and not options.json)
        _check_table(options.world, simulator)
    else:
        _check_house(options.world, str(simulator.get("scene", "")), options.domain)
    defaults = next(node.defaults for node in graph if node.name == "intake")
    parameters["intake"] = {**defaults, **parameters["intake"]}
    replay = _prepare_speech(parameters["intake"], options.audio)
    run_and_converse(nodes, parameters, options.json, _STARTED, replay, domain)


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
    from tutee_core.worlds.rooms.scene import load_rooms
    from tutee_core.worlds.scene import load_scene
    from tutee_core.worlds.videos import check_video_path

    simulated_urdf(profile := load_profile(str(simulator.get("robot", "panda"))))
    scene = str(simulator.get("scene", ""))
    if profile.base:
        load_rooms(scene, profile.base.radius)
    else:
        load_scene(scene)
    if simulator.get("record"):
        check_video_path(str(simulator["record"]))
    if world == "gazebo":
        _prepare_gazebo(str(simulator.get("sdf", "")), "" if profile.base else scene)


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


def _prepare_gazebo(sdf: str = "", scene: str = "") -> None:
    from tutee_core.worlds.gazebo.install import require_gazebo
    from tutee_core.worlds.gazebo.world import load_world

    load_world(sdf, scene)
    require_gazebo()


def _chat(options: argparse.Namespace) -> None:
    from tutee_nodes.runner.session import join_and_converse

    join_and_converse(options.namespace)


def _bench(options: argparse.Namespace) -> None:
    from tutee_core.bench.data import default_folder
    from tutee_core.errors import InputError

    if options.data and not options.data.is_dir():
        raise InputError(f"the data folder {options.data} does not exist")
    module, count = importlib.import_module(BENCHMARKS[options.name]), filter(None, [options.count])
    given = {flag: value for flag in _OWN_FLAGS if (value := getattr(options, flag))}
    for flag in (flag for flag in given if _OWN_FLAGS[flag] != options.name):
        raise InputError(f"--{flag} is for the {_OWN_FLAGS[flag]} benchmark")
    if hasattr(module, "DATA_SET"):
        figures = module.measure(options.data or default_folder(module.DATA_SET), *count, **given)
    else:
        if options.data:
            print(f"{options.name} makes its own scenes, and ignores --data.", file=sys.stderr)
        figures = module.measure(options.robot, options.seed, *count, **given)
    if options.json:
        print(json.dumps(figures))
    else:
        print("\n".join(f"{name:<23} {value}" for name, value in figures.items()))


def _prepare(options: argparse.Namespace) -> None:
    from tutee_core.language.topics import topics
    from tutee_core.perception.choice import choose
    from tutee_core.perception.labels import load_labeller
    from tutee_core.settings import PerceptionSettings
    from tutee_core.worlds.graphics import prepare_rendering

    prepare_rendering()
    if options.world == "gazebo":
        _prepare_gazebo()
    if options.world == "alfworld":
        from tutee_core.worlds.alfworld.install import prepare

        prepare()
    if options.world == "overcooked":
        from tutee_core.worlds.overcooked import install

        install.prepare()
    if options.spot:
        from tutee_core.verification.spot import require_spot

        require_spot()
    if options.originals:
        from tutee_core.perception.models.originals.checkpoints import prepare_originals

        prepare_originals()
    load_labeller(PerceptionSettings())
    choose(PerceptionSettings())
    topics()
    print("The models are ready, and this machine can render.", file=sys.stderr)


def _terminate(number: int, _: object) -> NoReturn:
    for kind in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # Let the clean-up finish.
        signal.signal(kind, signal.SIG_IGN)
    raise SystemExit(128 + number)


def main() -> int:
    options = _parser().parse_args()
    for kind in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(kind, _terminate)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):  # The locale may lack a letter of a user's text.
        sys.stdout.reconfigure(errors="backslashreplace")
    from tutee_core.errors import InputError, RequestError

    try:
        options.command(options)
    except (InputError, RequestError) as error:
        print(f"tutee: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except BrokenPipeError:  # Whoever was reading has gone.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 128 + signal.SIGPIPE
    return 0
