"""Saves the numbered pictures as files, for a user who has only a terminal."""

from __future__ import annotations

import logging
from collections.abc import Callable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image as Pillow
from rclpy.node import Node
from sensor_msgs.msg import Image

from tutee_core.perception.images import ImageError, decode_colour
from tutee_nodes.base import LATEST
from tutee_nodes.convert import image_from_ros

_log = logging.getLogger(__name__)


def save_choice_pictures(node: Node, on_saved: Callable[[Path], None]) -> TemporaryDirectory[str]:
    """`on_saved` runs on the thread that spins. Keep the folder until the node has stopped."""
    folder, numbers = TemporaryDirectory(prefix="tutee-choices-"), count(1)

    def save(image: Image) -> None:
        if not image.width:  # The question has been settled.
            return
        path = Path(folder.name, f"{next(numbers)}.png")
        try:
            Pillow.fromarray(decode_colour(image_from_ros(image))).save(path, compress_level=1)
        except (ImageError, OSError) as error:
            _log.warning("Cannot save the numbered picture as %s: %s", path, error)
        else:
            on_saved(path)

    node.create_subscription(Image, "choices/image", save, LATEST)
    if node.executor:
        node.executor.wake()
    return folder
