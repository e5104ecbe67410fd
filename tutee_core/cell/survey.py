"""What was found on a live ROS graph in a few seconds of listening, and what is said about it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum

from tutee_core.clock import Clock
from tutee_core.motion.joints import JointFeed
from tutee_core.perception.frames import Frames
from tutee_core.perception.images import CameraFeed, Picture, RawImage
from tutee_core.perception.lens import Lens
from tutee_core.robots.profile import Profile


class Level(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"
    FAULT = "FAULT"


@dataclass(frozen=True)
class Finding:
    level: Level
    text: str
    fix: str = ""


def ok(text: str) -> Finding:
    return Finding(Level.OK, text)


def skipped(needed: str) -> Finding:
    return Finding(Level.SKIPPED, f"needs {needed}")


def warning(text: str, fix: str) -> Finding:
    """Tutee will run, but not as well as it could."""
    return Finding(Level.WARNING, text, fix)


def fault(text: str, fix: str) -> Finding:
    return Finding(Level.FAULT, text, fix)


@dataclass(frozen=True)
class Offer:
    """One publisher of a topic, or one server of a service or an action."""

    type: str
    reliable: bool = True
    latched: bool = False


Offers = Mapping[str, Sequence[Offer]]


@dataclass(frozen=True)
class Arrival:
    stamp: float
    now: float
    wall: float


class Survey:
    """Feed `camera`, `joints` and `frames` as perception's are fed, and fill in the rest."""

    def __init__(
        self, profile: Profile, clock: Clock, namespace: str = "/", use_sim_time: bool = False
    ) -> None:
        self.profile, self.namespace, self.use_sim_time = profile, namespace, use_sim_time
        self._clock = clock
        self.topics: Offers = {}
        self.services: Offers = {}
        self.actions: Offers = {}
        """These three are by full name, and all the rest by the profile's names."""
        self.camera, self.joints, self.frames = _Camera(self), _Joints(self, clock), Frames()
        self.arrivals: dict[str, list[Arrival]] = defaultdict(list)
        self.images: dict[str, RawImage] = {}
        self.positions: dict[str, float] = {}
        self.picture: Picture | None = None
        self.lens: Lens | None = None
        self.urdf = ""
        self.simulated_time: float | None = None
        self.speed_scaling: float | None = None
        self.running: bool | None = None
        self.unusable_actions = ""
        """Why the requests of the profile's own actions cannot be built on this machine."""

    def heard(self, topic: str, stamp: float) -> None:
        self.arrivals[topic].append(Arrival(stamp, self._clock.now(), self._clock.wall()))

    def full(self, name: str) -> str:
        return name if name.startswith("/") else f"{self.namespace.rstrip('/')}/{name}"

    def near_miss(self, name: str, candidates: Iterable[str], key: str) -> str:
        """How to reach the candidate that was probably meant by the profile's `key`, if any."""
        others = sorted(set(candidates))
        for other in others:
            if other.endswith(f"/{name}"):
                space = other.removesuffix(f"/{name}") or "/"
                return f"There is {other}: set {key} to that, or use --namespace {space}."
        for other in get_close_matches(self.full(name), others, 1, 0.5 if len(others) > 1 else 0.2):
            return f"There is {other}: if that is the one, set {key} to it."
        return ""


def of_type(offers: Offers, types: Sequence[str]) -> list[str]:
    return [name for name, each in offers.items() if any(offer.type in types for offer in each)]


class _Camera(CameraFeed):
    """Also notes the frames that perception would drop."""

    def __init__(self, survey: Survey) -> None:
        super().__init__(survey.profile.camera)
        self._survey = survey

    def add_colour(self, image: RawImage) -> None:
        super().add_colour(image)
        self._note(self._topics.color, image)

    def add_depth(self, image: RawImage) -> None:
        super().add_depth(image)
        self._note(self._topics.depth, image)

    def _note(self, topic: str, image: RawImage) -> None:
        survey = self._survey
        survey.heard(topic, image.stamp)
        survey.images[topic] = image
        # Decoding every frame would slow the very rates that are being measured.
        survey.picture = (
            self.picture_after(survey.picture.stamp + 1 if survey.picture else -1) or survey.picture
        )


class _Joints(JointFeed):
    """Also notes the joints that the profile does not name."""

    def __init__(self, survey: Survey, clock: Clock) -> None:
        super().__init__(survey.profile, clock)
        self._survey = survey

    def add(
        self, stamp: float, names: Sequence[str], positions: Sequence[float], topic: str = ""
    ) -> None:
        super().add(stamp, names, positions, topic)
        topic = topic or self._profile.topics.joint_states
        here = [name for name in names if self._topics.get(name, topic) == topic]
        measured = zip(names, positions, strict=False)
        self._survey.positions.update((name, at) for name, at in measured if name in here)
        self._survey.heard(topic, stamp)
        for name in (self._profile.joints[0], self._profile.gripper.joint):
            if name in here:  # The arm and the gripper may have a driver each, with its own clock.
                self._survey.heard(f"{topic} ({name})", stamp)
