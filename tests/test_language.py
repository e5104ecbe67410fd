import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee_core.language import lexicon
from tutee_core.language.parser import Parser
from tutee_core.language.tokens import is_stop
from tutee_core.messages import Utterance
from tutee_core.vocabulary import load_vocabulary

PARSER = Parser(load_vocabulary(), {})


def show(phrase):
    parts = [phrase.determiner, phrase.count, phrase.ordinal and f"#{phrase.ordinal}", phrase.rank]
    parts += [
        *phrase.adjectives,
        phrase.noun,
        phrase.anchor and f"({phrase.relation} {show(phrase.anchor)})",
    ]
    parts += [f"(except {show(exception)})" for exception in phrase.exceptions]
    return " ".join(str(part) for part in parts if part)


def meaning(text):
    intent = PARSER.parse(Utterance(1, text))
    frames = (
        f"{f.verb} {' + '.join(map(show, f.themes))}".strip()
        + (f" > {f.relation} {show(f.goal)}" if f.goal else "")
        for f in intent.frames
        if not f.alternative
    )
    return "; ".join(frames).strip() or intent.kind


SENTENCES = {
    "Put the red block in the bowl.": "put the red block > in the bowl",
    "could you please place the red cube inside the blue bowl?": (
        "put the red cube > in the blue bowl"
    ),
    "hey robot, would you mind dropping the yellow cube onto the tray? thanks": (
        "put the yellow cube > on the tray"
    ),
    "can you grab the can": "pick the can",
    "pick the green ball up": "pick the green ball",
    "lift up the blue mug, please": "pick the blue mug",
    "pick up the soda can": "pick the soda can",
    "pick it up and put it in the bowl": "pick it; put it > in the bowl",
    "take the red block, then set it down on the plate": (
        "pick the red block; put it > on the plate"
    ),
    "take the ball to the tray": "put the ball > on the tray",
    "take the block out of the bowl": "put the block (on the bowl) > on the table",
    "take the block out of the bowl and put it on the plate": (
        "put the block (on the bowl) > on the plate"
    ),
    "pick up the block from the tray": "pick the block (on the tray)",
    "move the block from the plate to the bowl": "put the block (on the plate) > on the bowl",
    "put it down": "release it",
    "let go": "release",
    "put it back on the table": "put it > on the table",
    "put the ball in there": "put the ball > on there",
    "stack the blue block on top of the red one": "stack the blue block > on the red",
    "stack all the blocks": "stack all block",
    "put the blocks on top of each other": "stack all block",
    "put both red blocks on the tray": "put all red block > on the tray",
    "put each of the balls into the bowl": "put all ball > in the bowl",
    "put two green blocks in a bowl": "put any 2 green block > in any bowl",
    "put everything on the tray": "put all > on the tray",
    "put every block except the yellow one on the tray": (
        "put all block (except the yellow) > on the tray"
    ),
    "put the red and blue blocks in the bowl": "put all red block + all blue block > in the bowl",
    "put the ball and the can on the tray": "put the ball + the can > on the tray",
    "put the ball in the bowl and the can on the plate": (
        "put the ball > in the bowl; put the can > on the plate"
    ),
    "put the can to the left of the mug": "put the can > left the mug",
    "put the can on the right side of the mug": "put the can > right the mug",
    "put the can right next to the mug": "put the can > beside the mug",
    "put the block on the left in the bowl": "put the left block > in the bowl",
    "put the block on the left plate": "put the block > on the left plate",
    "put the block in the bowl on the right": "put the block > in the right bowl",
    "put the block next to the bottle into the bowl": (
        "put the block (beside the bottle) > in the bowl"
    ),
    "put the block that is in the bowl on the plate": (
        "put the block (in the bowl) > on the plate"
    ),
    "grab the block closest to you": "pick the near block",
    "grab the block closest to the bowl": "pick the block (closest the bowl)",
    "pick up the orange one": "pick the orange",
    "pick up the light blue block": "pick the light blue block",
    "toss the ball into the bowl": "put the ball > in the bowl",
    "the ball goes in the bowl": "put the ball > in the bowl",
    "I want the red block in the bowl": "put the red block > in the bowl",
    "red block in the bowl": "the red block (in the bowl)",
    "never mind, pick up the ball": "pick the ball",
    "what do you see?": "see",
    "Tell me what you can see": "see",
    "what's on the table?": "see the (on the table)",
    "what objects can you see on the table?": "see all (on the table)",
    "which blocks are in the bowl": "see all block (in the bowl)",
    "how many red blocks are there?": "count all red block",
    "do you see a bottle?": "exists any bottle",
    "where's the mug": "where the mug",
    "what are you holding?": "holding",
    "the left one": "the left",
    "the one on the right please": "the right",
    "no, the other one": "the other",
    "the second one from the left": "the #2 left",
    "the one closer to you": "the near",
    "left": "the left",
    "blue": "the blue",
    "both": "all",
    "either one": "any",
    "on the plate": "> on the plate",
    "next to the bowl": "> beside the bowl",
    "near the bowl": "> beside the bowl",
    "right in the bowl": "> in the bowl",
    "put it right in the bowl": "put it > in the bowl",
    "pick up nearest block": "pick the near block",
    "anywhere": "> on the table",
    "put it anywhere": "put it > on the table",
    "put the ball away": "put the ball",
    "put it back": "return it",
    "pick it back up": "pick it",
    "either one is fine": "any",
    "I don't care": "any",
    "what else do you see?": "see",
    "keep going": "resume",
    "not that one": "no",
    "hey": "chat",
    "never mind": "cancel",
    "thank you!": "chat",
}


@pytest.mark.parametrize(("text", "expected"), SENTENCES.items())
def test_meaning(text, expected):
    assert meaning(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "don't put the block in the bowl",
        "please never put the block in the bowl",
        "put the block not in the bowl",
        "if there is a ball, put the block in the bowl",
        "put the block in the bowl or on the plate",
        "put the block in the bowl unless it is full",
        "put every block except",
        "turn on the bowl",
        "who put the block in the bowl?",
        "I put the block in the bowl",
        "smash the block on the plate",
        "put the block under the bowl",
        "tidy up",
        "move the block away from the bowl",
    ],
)
def test_a_sentence_that_it_cannot_follow_in_full_is_no_command(text):
    assert meaning(text) == "unknown"


@pytest.mark.parametrize(
    "text",
    [
        "stop",
        "STOP!!",
        "please stop",
        "no no stop that",
        "wait",
        "hold on",
        "Halt.",
        "stoppp",
        "no no no",
    ],
)
def test_stop_is_recognised_without_the_parser(text):
    assert is_stop(text)


@pytest.mark.parametrize("text", ["put it on top", "pick up the stopwatch", "hold the ball", ""])
def test_other_lines_are_not_stops(text):
    assert not is_stop(text)


TABLES = [value for value in vars(lexicon).values() if isinstance(value, dict) and () not in value]
WORDINGS = sorted(
    {" ".join(key) if isinstance(key, tuple) else key for table in TABLES for key in table}
)
WORDS = st.sampled_from(
    ["the", "block", "red", "and", "put", ",", "in", "bowl", "except"]
) | st.sampled_from(WORDINGS)


@given(st.text() | st.lists(WORDS, max_size=20).map(" ".join))
def test_any_text_gets_an_intent_and_any_rejection_a_reason(text):
    intent = PARSER.parse(Utterance(1, text))
    assert (
        intent.reason
        if intent.kind == "unknown"
        else intent.kind in ("stop", "cancel", "resume", "yes", "no", "chat") or intent.frames
    )
