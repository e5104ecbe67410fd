"""`tutee mcp`."""

from __future__ import annotations

import argparse
import signal

from tutee_nodes.graph import WORLDS
from tutee_nodes.runner.flags import Commands

_FILES = {"scene": "FILE", "robot": "NAME", "home": "DIR", "params": "FILE", "bag": "FILE"}
_SWITCHES = ("fast", "window")


def add_mcp_command(commands: Commands) -> None:
    mcp = commands.add_parser("mcp", help="serve the robot to an MCP client, on standard input")
    mcp.set_defaults(command=_mcp)
    mcp.add_argument("--namespace", help="join the robot that was launched there, such as /")
    own = mcp.add_argument_group("a simulated robot of its own", "These are as for `tutee run`.")
    own.add_argument("--world", choices=WORLDS)
    for name, metavar in _FILES.items():
        own.add_argument(f"--{name}", metavar=metavar)
    for name in _SWITCHES:
        own.add_argument(f"--{name}", action="store_true")


def _mcp(options: argparse.Namespace) -> None:
    from tutee_client import join, simulate
    from tutee_client._mcp import serve
    from tutee_core.errors import InputError

    flags = {name: getattr(options, name) for name in ("world", *_FILES, *_SWITCHES)}
    given = {name: value for name, value in flags.items() if value}
    if given and options.namespace is not None:
        raise InputError(f"--{next(iter(given))} is for a simulated robot, not with --namespace")
    # The SDK would wait for its input to end. The client's child stops the robot once this is gone.
    for kind in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(kind, signal.SIG_DFL)
    serve(simulate(**given) if options.namespace is None else join(options.namespace))
