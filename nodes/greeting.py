"""A restarted node exchanges a call with each of the others before it counts as back.

Until the middleware has matched two nodes both ways, a request or its response is lost for good,
and for a while the node's last life still makes its services look ready. Discovery tells of a
process's endpoints in the order in which they were made. So once a call has got through between
the last endpoints of two nodes, so will any other.
"""

from __future__ import annotations

import os
import threading
import time

from rclpy.node import Node
from std_srvs.srv import Empty

from tutee_core.recovery.keepsakes import RESTARTED, all_kept, keep
from tutee_core.recovery.processes import Heartbeat, local_process

PATIENCE, BRIEFLY = 15.0, 3.0
"""Seconds that it waits for the nodes that it was started with; and for a program's, or
another machine's, which may have gone."""
PERIOD = 0.25
_SERVICE, _KEEPSAKE = "_greet", "node "


def answer_greetings(node: Node) -> None:
    """Call it once the node has made all its endpoints, and spins."""
    node.create_service(Empty, f"~/{_SERVICE}", lambda _, response: response)
    node.executor.wake()


def enrol(beat: Heartbeat) -> None:
    """So that it is greeted even by a node that has not discovered it yet."""
    keep(_KEEPSAKE + beat.node, beat)


def greet(node: Node) -> None:
    """Call it while the node spins."""
    running = {beat.node for beat in all_kept(_KEEPSAKE) if local_process(beat)}
    running |= {*os.environ[RESTARTED].split()}
    _call_each(node, running - {node.get_name()}, PATIENCE)
    offered = {name for name, _ in node.get_service_names_and_types()}
    names, here = node.get_node_names(), node.get_namespace().rstrip("/")
    found = {name for name in names if f"{here}/{name}/{_SERVICE}" in offered}
    _call_each(node, found - running - {node.get_name()}, BRIEFLY)


def _call_each(node: Node, names: set[str], patience: float) -> None:
    deadline = time.monotonic() + patience
    clients = {name: node.create_client(Empty, f"{name}/{_SERVICE}") for name in names}
    answers = {name: threading.Event() for name in names}
    node.executor.wake()
    while (silent := [n for n in names if not answers[n].is_set()]) and time.monotonic() < deadline:
        for name in silent:
            call = clients[name].call_async(Empty.Request())
            call.add_done_callback(lambda _, answered=answers[name]: answered.set())
        answers[silent[0]].wait(PERIOD)
    for client in clients.values():
        node.executor.create_task(node.destroy_client, client)
