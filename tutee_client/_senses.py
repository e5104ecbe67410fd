"""What the client reads without taking a turn: the things in view, and the learned tasks."""

from __future__ import annotations

import io
import threading
from contextlib import suppress

from PIL import Image as Pillow
from rclpy.node import Node
from sensor_msgs.msg import Image

from tutee import msg, srv
from tutee_client._conversation import within
from tutee_client._results import Result, Thing
from tutee_core import geometry, messages
from tutee_core.clock import Interrupt
from tutee_core.errors import RequestError
from tutee_core.messages import NO_SHAPE, Belief, Words
from tutee_core.perception.images import decode_colour
from tutee_nodes.base import LATEST
from tutee_nodes.clients import SHELVING, Observer, Service, wait_until
from tutee_nodes.convert import image_from_ros

_PICTURE, _CHOICES = 10.0, 2.0
"""Seconds for perception to draw, and for a question's things to follow it on their own topic."""


class Senses:
    def __init__(self, node: Node) -> None:
        self._node, self._observer = node, Observer(node)
        self._tasks = Service(node, srv.ReadTasks, "read_tasks", SHELVING)
        self._choices: list[str] = []
        self._has_choices = threading.Event()
        node.create_subscription(msg.Choices, "choices", self._on_choices, LATEST)

    def look(self, interrupt: Interrupt) -> Result:
        belief = self._observer.observe(Words(), interrupt)
        things = tuple(_thing(thing, belief) for thing in belief.things)
        return Result("done", things=things, picture=self._picture(interrupt))

    def tasks(self, interrupt: Interrupt) -> Result:
        routines = self._tasks(srv.ReadTasks.Request(), interrupt).routines
        return Result("done", tasks=tuple(sorted(routine.heading for routine in routines)))

    def options(self) -> tuple[str, ...]:
        with suppress(RequestError):  # The question's own words still name them.
            belief = self._observer.observe(Words(), within(_PICTURE))
            self._has_choices.wait(_CHOICES)
            return tuple(map(belief.name, self._choices))
        return ()

    def _on_choices(self, choices: msg.Choices) -> None:
        self._choices = list(choices.things)
        (self._has_choices.set if self._choices else self._has_choices.clear)()

    def _picture(self, interrupt: Interrupt) -> bytes | None:
        """Perception draws only while something subscribes."""
        node, images, came = self._node, list[Image](), threading.Event()
        if not node.count_publishers(node.resolve_topic_name("objects/image")):
            return None

        def take(image: Image) -> None:
            images.append(image)
            came.set()

        subscription = node.create_subscription(Image, "objects/image", take, 1)
        node.executor.wake()
        try:
            if not wait_until(came, _PICTURE, interrupt):
                return None
        finally:
            node.executor.create_task(node.destroy_subscription, subscription)
        Pillow.fromarray(decode_colour(image_from_ros(images[0]))).save(png := io.BytesIO(), "PNG")
        return png.getvalue()


def _thing(thing: messages.Thing, belief: Belief) -> Thing:
    held, position = thing.id == belief.held, None
    if thing.shape != NO_SHAPE and not held:
        x, y = geometry.centre(thing.shape)[:2]
        z = (thing.shape.bottom + thing.shape.top) / 2
        position = round(float(x), 3), round(float(y), 3), round(z, 3)
    place = "hand" if held else belief.name(belief.support(thing.id))
    return Thing(thing.name, place, position, thing.visible, thing.names)
