"""`tutee bench latency`: from a command to the first trajectory, through the whole ROS graph."""

from __future__ import annotations

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any

from PIL import Image as Picture
from sensor_msgs.msg import Image
from tqdm import tqdm

from tutee_core.errors import failure
from tutee_core.messages import Code, EventKind, Status
from tutee_core.perception.images import decode_colour
from tutee_core.perception.models.pretrained import load_part
from tutee_nodes.convert import image_from_ros
from tutee_nodes.runner.probe import Probe, probed_graph

STOCK_DETECTOR = "google/owlvit-base-patch32"
BLOCKS = ("red block", "green block", "yellow block")
PAUSE = (1.0, 1.5)


def _time(probe: Probe, command: str, first: Callable[[], object]) -> float:
    """Seconds from the start of `first`, which the command follows, to its first trajectory."""
    began = time.monotonic()
    first()
    probe.link.tell(command)
    results = [event for event in probe.until_waiting() if event.kind == EventKind.RESULT]
    if [result.status for result in results] != [Status.DONE]:
        raise failure(Code.GAVE_UP, f'"{command}" was not carried out: {results}')
    return min(probe.goals_since(began)) - began


def _picture(probe: Probe) -> Picture.Image:
    frames, node = SimpleQueue[Image](), probe.link.node
    subscription = node.create_subscription(Image, probe.profile.camera.color, frames.put, 1)
    frame = frames.get(timeout=30)
    node.executor.create_task(node.destroy_subscription, subscription)
    return Picture.fromarray(decode_colour(image_from_ros(frame)))


def _stock_pipeline() -> Any:
    import transformers

    loaders = {
        "model": "AutoModelForZeroShotObjectDetection",
        "tokenizer": "AutoTokenizer",
        "image_processor": "AutoImageProcessor",
    }
    parts = {part: load_part(loader, STOCK_DETECTOR) for part, loader in loaders.items()}
    return transformers.pipeline("zero-shot-object-detection", **parts)


def measure(robot: str, seed: int, count: int = 9) -> dict[str, float]:
    rng = random.Random(seed)
    ours, stock, began = list[float](), list[float](), time.monotonic()
    with tempfile.TemporaryDirectory() as home, probed_graph(robot, fast=True, home=home) as probe:
        probe.until_waiting()
        startup = time.monotonic() - began
        detect = _stock_pipeline()
        detect(_picture(probe), candidate_labels=["a block"])  # Its first run is slower.
        for turn in tqdm(range(2 * count), "latency", unit="command"):
            # In turn, so that both meet the same load and the same kinds of command.
            block, with_stock = BLOCKS[turn // 2 % len(BLOCKS)], turn % 2
            labels, picture = [f"a {block}", "a blue bowl"], _picture(probe)
            time.sleep(rng.uniform(*PAUSE))
            first = partial(detect, picture, candidate_labels=labels) if with_stock else bool
            (stock if with_stock else ours).append(
                _time(probe, f"put the {block} in the blue bowl", first)
            )
            _time(probe, f"put the {block} on the table", bool)
        memory = sum(probe.memory("VmHWM").values())
    return {
        "commands": count,
        "median_ms": round(1000 * statistics.median(ours), 1),
        "stock_median_ms": round(1000 * statistics.median(stock), 1),
        "speedup": round(statistics.median(stock) / statistics.median(ours), 1),
        "startup_s": round(startup, 1),
        "peak_memory_gb": round(memory / 1e9, 2),
    }
