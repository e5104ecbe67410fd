"""`tutee bench latency`: from a command to the first trajectory, through the whole ROS graph."""

from __future__ import annotations

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from action_msgs.msg import GoalStatusArray
from PIL import Image as Picture
from rclpy.qos import qos_profile_action_status_default
from sensor_msgs.msg import Image
from tqdm import tqdm

from tutee_core.errors import failure
from tutee_core.messages import Code, Event, EventKind, Status
from tutee_core.perception.encoder import load_pretrained
from tutee_core.perception.images import decode_colour
from tutee_core.robots.profile import Profile, load_profile
from tutee_nodes.convert import image_from_ros
from tutee_nodes.graph import SIM_GRAPH
from tutee_nodes.runner.link import Link
from tutee_nodes.runner.processes import Processes, for_nodes
from tutee_nodes.runner.session import require_alive, running_graph

STOCK_DETECTOR = "google/owlvit-base-patch32"
BLOCKS = ("red block", "green block", "yellow block")
PATIENCE, PAUSE = 600.0, (1.0, 1.5)


class _Probe:
    """Gives commands, and notes when the arm's controller accepts a goal."""

    def __init__(
        self, processes: Processes, link: Link, events: SimpleQueue[Event], profile: Profile
    ) -> None:
        self._processes, self._link, self._events = processes, link, events
        self._accepted: dict[bytes, float] = {}
        self._profile = profile
        topic = f"{profile.controller}/_action/status"
        link.node.create_subscription(
            GoalStatusArray, topic, self._on_status, qos_profile_action_status_default
        )

    def until_waiting(self) -> list[Event]:
        events, deadline = list[Event](), time.monotonic() + PATIENCE
        while not events or events[-1].kind != EventKind.WAITING:
            require_alive(self._processes)
            try:
                events.append(self._events.get(timeout=1.0))
            except Empty:
                if time.monotonic() > deadline:
                    raise failure(Code.TIMEOUT, "the robot stopped answering") from None
        return events

    def time(self, command: str, first: Callable[[], object]) -> float:
        """Seconds from the start of `first`, which the command follows, to its first trajectory."""
        began = time.monotonic()
        first()
        self._link.tell(command)
        results = [event for event in self.until_waiting() if event.kind == EventKind.RESULT]
        if [result.status for result in results] != [Status.DONE]:
            raise failure(Code.GAVE_UP, f'"{command}" was not carried out: {results}')
        return min(at for at in self._accepted.values() if at > began) - began

    def picture(self) -> Picture.Image:
        frames: SimpleQueue[Image] = SimpleQueue()
        subscription = self._link.node.create_subscription(
            Image, self._profile.camera.color, frames.put, 1
        )
        frame = frames.get(timeout=30)
        self._link.node.executor.create_task(self._link.node.destroy_subscription, subscription)
        return Picture.fromarray(decode_colour(image_from_ros(frame)))

    def peak_memory(self) -> int:
        """Bytes: each node's own peak, summed, so that shared libraries count once for each."""
        total = 0
        for child in self._processes.children.values():
            with open(f"/proc/{child.pid}/status") as status:
                total += (
                    next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024
                )
        return total

    def _on_status(self, message: GoalStatusArray) -> None:
        for status in message.status_list:
            self._accepted.setdefault(bytes(status.goal_info.goal_id.uuid), time.monotonic())


def _stock_pipeline() -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    loaders = {
        "model": transformers.AutoModelForZeroShotObjectDetection,
        "tokenizer": transformers.AutoTokenizer,
        "image_processor": transformers.AutoImageProcessor,
    }
    parts = {part: load_pretrained(loader, STOCK_DETECTOR) for part, loader in loaders.items()}
    return transformers.pipeline("zero-shot-object-detection", **parts)


def measure(robot: str, seed: int, count: int = 9) -> dict[str, float]:
    rng, events = random.Random(seed), SimpleQueue[Event]()
    ours, stock, began = list[float](), list[float](), time.monotonic()
    with (
        tempfile.TemporaryDirectory() as home,
        running_graph(
            SIM_GRAPH, for_nodes(SIM_GRAPH, robot=robot, fast=True, home=home), events.put
        ) as (
            processes,
            link,
        ),
    ):
        probe = _Probe(processes, link, events, load_profile(robot))
        probe.until_waiting()
        startup = time.monotonic() - began
        detect = _stock_pipeline()
        detect(probe.picture(), candidate_labels=["a block"])  # Its first run is slower.
        for turn in tqdm(range(2 * count), "latency", unit="command"):
            # In turn, so that both meet the same load and the same kinds of command.
            block, with_stock = BLOCKS[turn // 2 % len(BLOCKS)], turn % 2
            labels, picture = [f"a {block}", "a blue bowl"], probe.picture()
            time.sleep(rng.uniform(*PAUSE))
            first = partial(detect, picture, candidate_labels=labels) if with_stock else bool
            (stock if with_stock else ours).append(
                probe.time(f"put the {block} in the blue bowl", first)
            )
            probe.time(f"put the {block} on the table", bool)
        memory = probe.peak_memory()
    return {
        "commands": count,
        "median_ms": round(1000 * statistics.median(ours), 1),
        "stock_median_ms": round(1000 * statistics.median(stock), 1),
        "speedup": round(statistics.median(stock) / statistics.median(ours), 1),
        "startup_s": round(startup, 1),
        "peak_memory_gb": round(memory / 1e9, 2),
    }
