"""The web console in a run: its flags, its address, and a browser that shows it."""

from __future__ import annotations

import argparse
import os
import secrets
import subprocess
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from tutee_nodes.graph import CONSOLE, NodeSpec, has_screen

if TYPE_CHECKING:
    from rclpy.node import Node


def add_console_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--console",
        action=argparse.BooleanOptionalAction,
        help="serve the web console (default: in a terminal, and without --json)",
    )
    command.add_argument(
        "--console-host", metavar="ADDRESS", help="0.0.0.0 lets a tablet in, with a token"
    )
    command.add_argument("--console-port", metavar="N", type=int, help="its port (default: 8420)")


def console_for(
    options: argparse.Namespace, parameters: dict[str, dict[str, object]]
) -> tuple[NodeSpec, ...]:
    """The node, if it is wanted. Off loopback it gets a token, unless the user has chosen one."""
    flags = {name: getattr(options, name) for name in CONSOLE.arguments}
    given = {name: value for name, value in flags.items() if value is not None}
    in_person = sys.stdin.isatty() and not getattr(options, "json", False)
    if options.console is False or not (options.console or given or in_person):
        return ()
    from tutee_core.console.access import TOKEN, is_loopback, token_for

    host = str((parameters.get(CONSOLE.name, {}) | given).get("console_host", "localhost"))
    if not is_loopback(host):
        os.environ.setdefault(TOKEN, secrets.token_urlsafe(16))
    token_for(host)
    return (CONSOLE,)


def follow_address(node: Node, on_address: Callable[[str], None], opens: bool) -> None:
    """`on_address` runs on the thread that spins. A restarted console's pages find it again."""
    from std_msgs.msg import String

    from tutee_core.console.access import TOKEN
    from tutee_nodes.base import LATEST

    token, told = os.environ.get(TOKEN), set[str]()

    def heard(message: String) -> None:
        if (address := message.data + f"?{urlencode({'token': token})}" * bool(token)) not in told:
            told.add(address)
            on_address(address)
            if opens and has_screen():
                _open(address)

    node.create_subscription(String, "console/address", heard, LATEST)


def _open(address: str) -> None:
    """Apart, since a browser writes to the terminal, and must outlive a Ctrl-C there."""
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", "webbrowser", "-t", address]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
