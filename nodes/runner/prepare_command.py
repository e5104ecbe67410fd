"""`tutee prepare`."""

from __future__ import annotations

import argparse
import sys

from tutee_nodes.graph import WORLDS
from tutee_nodes.runner.flags import Commands


def add_prepare_command(commands: Commands) -> None:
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


def prepare_gazebo(sdf: str = "", scene: str = "") -> None:
    from tutee_core.worlds.gazebo.install import require_gazebo
    from tutee_core.worlds.gazebo.world import load_world

    load_world(sdf, scene)
    require_gazebo()


def _prepare(options: argparse.Namespace) -> None:
    from tutee_core.language.topics import topics
    from tutee_core.perception.choice import choose
    from tutee_core.perception.labels import load_labeller
    from tutee_core.settings import PerceptionSettings
    from tutee_core.worlds.graphics import prepare_rendering

    prepare_rendering()
    if options.world == "gazebo":
        prepare_gazebo()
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
