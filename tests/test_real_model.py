"""The tiers with the model that the environment names, such as the one of `tutee llm serve`."""

import os

import pytest

from tutee_core.messages import Utterance
from tutee_core.settings import ParserSettings
from tutee_core.understanding.tiers import load_understanding

pytestmark = pytest.mark.skipif(
    not os.getenv("TUTEE_LLM_MODEL"), reason="TUTEE_LLM_MODEL is not set; see `tutee llm serve`"
)


@pytest.fixture(scope="module")
def tiers():
    return load_understanding(ParserSettings(llm_timeout=300))


def test_it_reads_a_request_that_the_grammar_does_not(tiers):
    heard = Utterance(1, "I would love to see that red block end up inside the bowl")
    assert not tiers.first(heard).in_full

    intent = tiers.parse(heard)
    (frame,) = intent.frames
    assert (frame.verb, frame.themes[0].noun, frame.goal.noun) == ("put", "block", "bowl")
    assert intent.guess


@pytest.mark.parametrize(
    ("line", "kind"), [("what time does the museum open", "off_topic"), ("make a sandwich", "task")]
)
def test_it_makes_no_command_of_what_is_none(tiers, line, kind):
    intent = tiers.parse(Utterance(1, line))
    assert (intent.kind, intent.guess) == (kind, "")
    assert "server" not in intent.reason
    assert "reach" not in intent.reason
