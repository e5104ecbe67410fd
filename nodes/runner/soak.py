"""`tutee bench soak`: a long conversation through the whole ROS graph, and the memory it takes."""

from __future__ import annotations

import itertools
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from urllib.parse import urlsplit

from tqdm import tqdm
from websockets import ConnectionClosed, Origin
from websockets.sync.client import connect

from tutee_core.bench.chatter import Line, chatter
from tutee_core.console.access import TOKEN
from tutee_core.messages import Event, EventKind, Status
from tutee_nodes.graph import CONSOLE
from tutee_nodes.runner.browser import follow_address
from tutee_nodes.runner.probe import PATIENCE, Probe, probed_graph

WARM_UP, WINDOW = 100, 20
"""Lines before memory is first measured, and how many readings each measure is the median of."""


def _turn(probe: Probe, line: Line) -> list[Event]:
    """A turn that does not end in the probe's time ends the benchmark, as a hang."""
    last, events = probe.link.tell(line.text), list[Event]()
    stops = line.stopped
    for event in probe.events():
        events.append(event)
        if stops and event.kind == EventKind.ACTION:
            stops, last = False, probe.link.tell("stop")
        if event.kind == EventKind.WAITING and event.utterance == last:
            break
    return events


def _open_a_page(probe: Probe) -> Iterator[int]:
    """Follow the console as a browser does. What is returned counts the updates."""
    addresses, updates = SimpleQueue[str](), itertools.count()
    follow_address(probe.link.node, addresses.put, opens=False)
    host = urlsplit(addresses.get(timeout=PATIENCE)).netloc
    socket, origin = f"ws://{host}/board", f"http://{host}"

    def read() -> None:
        with suppress(ConnectionClosed), connect(socket, origin=Origin(origin), proxy=None) as page:
            for _ in page:
                next(updates)

    threading.Thread(target=read, daemon=True).start()
    return updates


def measure(robot: str, seed: int, count: int = 1000) -> dict[str, object]:
    readings, seconds, motions, surprises = list[dict[str, int]](), list[float](), 0, 0
    os.environ.pop(TOKEN, None)  # That is for the user's own robot.
    with (
        tempfile.TemporaryDirectory() as home,
        probed_graph(robot, CONSOLE, fast=True, home=home, console_port=0) as probe,
    ):
        probe.until_waiting()
        updates = _open_a_page(probe)
        first = probe.pids()
        lines = itertools.islice(chatter(random.Random(seed)), count)
        for line in tqdm(lines, "soak", count, unit="line"):
            began, events = time.monotonic(), _turn(probe, line)
            seconds.append(time.monotonic() - began)
            readings.append(probe.memory("VmRSS"))
            motions += sum(
                e.kind == EventKind.ACTION and e.status == Status.STARTED for e in events
            )
            results = [event for event in events if event.kind == EventKind.RESULT]
            if line.ends and [result.status for result in results[-1:]] != [line.ends]:
                surprises += 1
                said = " ".join(event.text for event in events if event.kind == EventKind.SAID)
                tqdm.write(f'Line {len(seconds)}, "{line.text}": {said}', sys.stderr)
        restarts = sum(first[name] != pid for name, pid in probe.pids().items())
    before, after = (
        {name: statistics.median(one[name] for one in part[-WINDOW:]) for name in first}
        for part in (readings[:WARM_UP], readings)
    )
    growth = {name: after[name] / before[name] - 1 for name in first}
    return {
        "commands": count,
        "motions": motions,
        "as_expected": round(1 - surprises / count, 3),
        "longest_turn_s": round(max(seconds), 1),
        "console_updates": next(updates),
        "restarted_nodes": restarts,
        "memory_gb": round(sum(before.values()) / 1e9, 2),
        "memory_growth": round(sum(after.values()) / sum(before.values()) - 1, 4),
        "growth_by_node": {name: round(share, 3) for name, share in growth.items()},
    }
