from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests.homes import Flat
from tests.kitchens import Cook
from tests.models import StandIn
from tests.rovers import SHIPPED, Rover
from tests.stories import Table, scene
from tutee_core.messages import Match
from tutee_core.perception.labels import load_labeller
from tutee_core.rigs.simulated import CAREFREE
from tutee_core.settings import PerceptionSettings
from tutee_core.worlds.rooms.scene import Rooms

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def labeller():
    return load_labeller(PerceptionSettings())


@pytest.fixture
def table(labeller, tmp_path):
    """`table(a="red block 0.4 0.2")` is a robot at that table, with real physics and model.

    A dictionary before the objects changes the executor's parameters.
    """

    def start(changes=None, **objects):
        settings = CAREFREE.model_copy(update=changes)
        return stack.enter_context(
            closing(Table(scene(objects), labeller, str(tmp_path), settings))
        )

    with ExitStack() as stack:
        yield start


@pytest.fixture
def flat(tmp_path):
    """`flat()` is a robot in the apartment. Each has the memory of those before it."""
    with ExitStack() as stack:
        yield lambda *more, **named: stack.enter_context(
            closing(Flat(tmp_path / "home", *more, **named))
        )


@pytest.fixture
def rover(labeller, tmp_path):
    """`rover()` is an arm on a base. Each ends the one before it, and has its memory."""

    def start(**changes):
        stack.close()
        scene = Rooms.model_validate(SHIPPED.model_dump() | changes)
        return stack.enter_context(closing(Rover(scene, labeller, str(tmp_path / "home"))))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def cook(tmp_path):
    """`cook()` is a robot in Overcooked-AI. Each has the memory of those before it."""
    with ExitStack() as stack:
        yield lambda scene="": stack.enter_context(closing(Cook(tmp_path / "home", scene)))


@pytest.fixture
def robot_file(tmp_path):
    def write(text):
        (tmp_path / "robot.yaml").write_text(text)
        return str(tmp_path / "robot.yaml")

    return write


@pytest.fixture
def hazy(labeller, monkeypatch):
    """The camera finds an orange thing as red as `hazy.fits` says, look by look."""
    state, sure = SimpleNamespace(fits=[0.4], looks=0), labeller.matches

    def matches(appearance, words):
        for match in sure(appearance, words):
            if (match.word, appearance.colour) == ("red", "orange"):
                state.looks += 1
                match = Match("red", state.fits.pop(0) if state.fits[1:] else state.fits[0])
            yield match

    monkeypatch.setattr(labeller, "matches", matches)
    return state


@pytest.fixture
def server():
    """A language model's, which answers as it is told to."""
    with closing(StandIn()) as stand_in:
        yield stand_in


@pytest.fixture
def no_model(monkeypatch):
    """Whatever the user's environment names."""
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "TUTEE_LLM_MODEL"):
        monkeypatch.delenv(name, raising=False)
