"""`tutee bench soak`: a long conversation through the whole ROS graph, and the memory it takes."""

from __future__ import annotations

import random
import statistics
import sys
import tempfile
import time
from itertools import islice

from tqdm import tqdm

from tutee_core.bench.chatter import Line, chatter
from tutee_core.messages import Event, EventKind, Status
from tutee_nodes.runner.probe import Probe, probed_graph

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


def measure(robot: str, seed: int, count: int = 1000) -> dict[str, object]:
    readings, seconds, motions, surprises = list[dict[str, int]](), list[float](), 0, 0
    with tempfile.TemporaryDirectory() as home, probed_graph(robot, fast=True, home=home) as probe:
        probe.until_waiting()
        first = probe.pids()
        for line in tqdm(islice(chatter(random.Random(seed)), count), "soak", count, unit="line"):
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
        "restarted_nodes": restarts,
        "memory_gb": round(sum(before.values()) / 1e9, 2),
        "memory_growth": round(sum(after.values()) / sum(before.values()) - 1, 4),
        "growth_by_node": {name: round(share, 3) for name, share in growth.items()},
    }
