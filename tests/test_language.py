import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutee_core.language import wordnet
from tutee_core.language.grammar import Grammar, wordings
from tutee_core.language.intents import ROLES
from tutee_core.language.parser import Parser
from tutee_core.language.tokens import is_stop
from tutee_core.language.verbal import sentence_for
from tutee_core.messages import Utterance
from tutee_core.paths import config_dir
from tutee_core.robots.primitives import Primitive
from tutee_core.vocabulary import load_vocabulary

PARSER = Parser(load_vocabulary(), {})


def parse(text):
    return PARSER.parse(Utterance(1, text))


def show(phrase):
    parts = [phrase.determiner, phrase.count, phrase.ordinal and f"#{phrase.ordinal}", phrase.rank]
    anchors = " & ".join(map(show, phrase.anchors))
    parts += [*phrase.adjectives, phrase.noun, anchors and f"({phrase.relation} {anchors})"]
    parts += [f"(except {show(exception)})" for exception in phrase.exceptions]
    return " ".join(str(part) for part in parts if part)


def show_frame(frame):
    parts = ["not" * frame.negated, frame.verb, " + ".join(map(show, frame.themes))]
    parts += [frame.goal and f"> {frame.relation} {show(frame.goal)}"]
    parts += [f"{role}={show(getattr(frame, role))}" for role in ROLES[1:] if getattr(frame, role)]
    parts += [frame.setting and f"[{frame.setting}]", frame.amount]
    return " ".join(str(part) for part in parts if part)


def meaning(text):
    intent = parse(text)
    frames = "; ".join(show_frame(frame) for frame in intent.frames if not frame.alternative)
    return "guess: " * bool(intent.guess) + (frames or intent.kind)


SENTENCES = {
    "Put the red block in the bowl.": "put the red block > in the bowl",
    "could you please place the red cube inside the blue bowl?": (
        "put the red cube > in the blue bowl"
    ),
    "hey robot, would you mind dropping the yellow cube onto the tray? thanks": (
        "release the yellow cube > on the tray"
    ),
    "can you grab the can": "pick the can",
    "pick the green ball up": "pick the green ball",
    "lift up the blue mug, please": "pick the blue mug",
    "pick up the soda can": "pick the soda can",
    "pick it up and put it in the bowl": "pick it; put it > in the bowl",
    "take the red block, then set it down on the plate": (
        "pick the red block; put it > on the plate"
    ),
    "take the ball to the tray": "bring the ball > on the tray",
    "take the block out of the bowl": "remove the block source=the bowl",
    "take the block out of the bowl and put it on the plate": (
        "remove the block source=the bowl; put it > on the plate"
    ),
    "pick up the block from the tray": "pick the block source=the tray",
    "move the block from the plate to the bowl": "put the block > on the bowl source=the plate",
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
    "left": "the left [left]",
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
    "yes, go ahead": "yes",
    "do it": "yes",
    "leave it": "cancel",
    "not that one": "no",
    "hey": "chat",
    "never mind": "cancel",
    "thank you!": "chat",
    # The twelve verbs, the four directions, and the rest.
    "freeze the coffee pot": "freeze the coffee pot",
    "open the fridge and close the drawer": "open the fridge; close the drawer",
    "break the plate with the hammer": "break the plate tool=the hammer",
    "pour the milk into the cup": "pour the milk > in the cup",
    "switch the lamp off": "toggle the lamp [off]",
    "turn on the lamp on the desk": "toggle the lamp (on the desk) [on]",
    "fill the mug with water": "fill the mug tool=the water",
    "wash the plate": "clean the plate",
    "go to the sink in the kitchen": "go > beside the sink (in the kitchen)",
    "scan the room": "scan the room",
    "go forward 2 metres then turn left": "go [forward] 2.0; turn [left]",
    "move backwards and turn right by 90 degrees": "go [backward]; turn [right] 90.0",
    "bring me a beer from the fridge": "bring any beer source=the fridge recipient=the me",
    "hand the mug to me": "give the mug recipient=the me",
    "search the bedroom for my keys": "find all key source=the bedroom",
    "follow that man to the door": "follow the man > on the door",
    "slice the apple with the knife": "slice the apple tool=the knife",
    "stop the tap": "toggle the tap [off]",
    # Objects that are left out, purposes, and what is held meanwhile.
    "wash and chill the mug": "clean the mug; freeze it",
    "take two balls and place on the tray": "pick any 2 ball; put them > on the tray",
    "warm up the mug to put on the tray": "heat the mug; put it > on the tray",
    "turn on the lamp while holding a book": "pick any book; toggle the lamp [on]",
    "carry a book while turning on a lamp": "pick any book; toggle any lamp [on]",
    "with the book in hand, switch on the lamp": "pick the book; toggle the lamp [on]",
    "examine the pen by the light of the lamp": "inspect the pen tool=the lamp",
    "look at the pen under a lamp": "look the pen tool=any lamp",
    "look at the pen under the book": "look the pen (under the book)",
    "put a rinsed off fork on the plate": "put any rinsed fork > on the plate",
    "put the mug with a spoon in it on the tray": "put the mug (with any spoon) > on the tray",
    "put the can in the fridge, then set it on the tray": "freeze the can; put it > on the tray",
    "grab two cans and put the cans on the tray": "pick any 2 can; put them > on the tray",
    "throw away the banana": "put the banana > in the trash",
    # Order, and repetition.
    "before you move the can to the tray, lift the mug": "pick the mug; put the can > on the tray",
    "lift the mug after moving the can to the tray": "put the can > on the tray; pick the mug",
    "lift the mug before you open the door": "pick the mug; open the door",
    "once you have opened the door grab the ball": "open the door; pick the ball",
    "lift the mug, but first open the door": "open the door; pick the mug",
    "before you put the mug on the tray, wash it": "clean the mug; put it > on the tray",
    "turn left twice": "turn [left]; turn [left]",
    "put the ball in a bowl, then the can": (
        "put the ball > in any bowl; put the can > in any bowl"
    ),
    "into the bowl put the ball": "put the ball > in the bowl",
    "do the same with the blue block": "repeat the blue block",
    "now the red one": "repeat the red",
    # Negation, and changes of mind.
    "don't put the block in the bowl": "not put the block > in the bowl",
    "never lift the mug or the can": "not pick the mug + the can",
    "stack the blocks but leave the red one alone": "stack all block; not put the red",
    "pick up the block that isn't red": "pick the block (except the red)",
    "pick up the block, not the blue one": "pick the block (except the blue)",
    "put the block in the bowl, not on the plate": "put the block > in the bowl",
    "put all the blocks in the bowl except the red one": (
        "put all block (except the red) > in the bowl"
    ),
    "put the red block, no, the blue one in the bowl": "put the blue block > in the bowl",
    "put the block in the bowl, I mean on the plate": "put the block > on the plate",
    "put the can in the red bowl, sorry, the blue bowl": "put the can > in the blue bowl",
    "pick up the ball, no, put the can on the tray": "put the can > on the tray",
    "put red on blue, scratch that, blue on red": "put the blue > on the red",
    "lift the green block, uh, the yellow block": "pick the yellow block",
    "stack the cans but leave the red one": "stack all can; not put the red",
    "stop putting blocks in the bowl": "stop",
    "hang on a second": "stop",
    "pick up the ball, no, never mind": "cancel",
    # References.
    "lift the block between the bowl and the can": "pick the block (between the bowl & the can)",
    "lift the small red block on the left": "pick the left red small block",
    "put the other two on the tray": "put all 2 other > on the tray",
    "stack the red, green and blue blocks": (
        "stack all red block + all green block + all blue block"
    ),
    "number two": "the #2",
    # Statements, questions and small talk.
    "the keys are on the desk": "at all key > on the desk",
    "I put the block in the bowl": "at the block > in the bowl",
    "call the red block bob": "alias the red block [bob]",
    "what colour is the mug?": "colour the mug",
    "is the block in the bowl?": "exists the block (in the bowl)",
    "what are you capable of": "help",
    "how are you today?": "chat",
    "you useless idiot": "chat",
    "put the damn block in the fucking bowl": "put the block > in the bowl",
    # Words that it has not met, and words that came out wrong.
    "nab the green can": "pick the green can",
    "demolish the tower": "break the tower",
    "stash the can in the bowl": "put the can > in the bowl",
    "pick up teh red blcok and put it in the bwol": "pick the red block; put it > in the bowl",
    "put the blew block on the read one": "put the blue block > on the red",
    "put the redblock in thebowl": "put the red block > in the bowl",
    "stack the blocks accept the red one": "stack all block (except the red)",
    "put to blocks next too the mug": "put any 2 block > beside the mug",
    "lift the red black": "pick the red block",
    "pick up the clock": "pick the clock",
    "i am far too lazy today so grab the mug": "guess: pick the mug",
}


@pytest.mark.parametrize(("text", "expected"), SENTENCES.items())
def test_meaning(text, expected):
    assert meaning(text) == expected


@pytest.mark.parametrize("text", [text for text in SENTENCES if parse(text).kind == "command"])
def test_a_command_that_is_read_back_means_the_same_again(text):
    def steps(intent):
        frames = (frame for frame in intent.frames if not frame.alternative)
        return [(frame.verb, frame.negated, [*map(show, frame.phrases())]) for frame in frames]

    intent = parse(text)
    assert steps(parse(sentence_for(intent.frames))) == steps(intent)


COMMANDS = [text for text in SENTENCES if text.startswith(("put", "pick", "take", "stack", "open"))]


@pytest.mark.parametrize(
    "negation", ["don't", "please never", "no do not", "I don't want you to", "try not to"]
)
def test_a_negation_is_never_lost(negation):
    for text in (text for text in COMMANDS if "," not in text):
        intent = parse(f"{negation} {text}")
        assert intent.kind not in ("command", "task") or intent.frames[0].negated, text


@pytest.mark.parametrize(
    "text",
    [
        "put the block not in the bowl",
        "if there is a ball, put the block in the bowl",
        "put the block in the bowl unless it is full",
        "wait until I say so and put the block in the bowl",
        "put every block except",
        "who put the block in the bowl?",
        "did you put the ball in the bowl?",
        "put neither the can nor the mug on the tray",
        "move the block away from the bowl",
        "turn left 500 times",
    ],
)
def test_a_sentence_that_it_cannot_follow_in_full_is_no_command(text):
    assert parse(text).kind in ("unknown", "off_topic")


@pytest.mark.parametrize("text", ["tidy up", "stow the red block", "push the can to the left"])
def test_an_unfamiliar_verb_without_a_known_one_s_parts_is_a_task(text):
    assert parse(text).kind == "task"


@pytest.mark.parametrize(
    "text",
    [
        "who won the world cup in 1998?",
        "find me a cheap flight to oslo",
        "put two hundred dollars in my pension",
        "open a ticket with customer support",
        "compose a limerick about my boss",
    ],
)
def test_a_line_that_is_meant_for_another_kind_of_assistant_is_off_topic(text):
    assert parse(text).kind == "off_topic"


def test_a_robot_s_own_verbs_are_words_and_never_notation():
    verbs = ("buff up", "<noun> | ( ~")
    action = Primitive(parameters={"X": "thing"}, says="x", verbs=verbs, server="s", type="a/srv/B")
    parser = Parser(load_vocabulary(), {"polish": action})

    assert parser.parse(Utterance(1, "buff up the mug")).frames[0].verb == "polish"
    assert parser.parse(Utterance(1, "stow the mug")).kind == "task"


@pytest.mark.parametrize(
    ("noun", "plain", "concrete"),
    [
        ("knives", "knife", True),
        ("boxes", "box", True),
        ("ideas", "idea", False),
        ("glass", "glass", True),
        ("aardvarks", "aardvark", True),
        ("zymurgy", "zymurgy", False),
        ("qwzx", "qwzx", False),
    ],
)
def test_wordnet_is_searched_from_end_to_end(noun, plain, concrete):
    assert (wordnet.singular(noun), wordnet.is_concrete(noun)) == (plain, concrete)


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


GRAMMAR = Grammar((config_dir() / "language/english.txt").read_text(), {"Own": wordings("own", {})})
COMMON = ["the", "block", "red", "and", "put", ",", "in", "bowl", "except", "no", "it", "2"]
WORDS = st.sampled_from(COMMON) | st.sampled_from(sorted(GRAMMAR.words("Line")))


@settings(max_examples=300)
@given(st.text() | st.lists(WORDS, max_size=12).map(" ".join))
def test_any_text_gets_an_intent_and_any_rejection_a_reason(text):
    intent = parse(text)
    if intent.kind in ("unknown", "off_topic", "task"):
        assert intent.reason
    else:
        assert intent.kind in ("stop", "cancel", "resume", "yes", "no", "chat") or intent.frames


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("put some alarmclock on desk", "put any alarm clock > on the desk"),
        ("put two bars of soap on the counter top", "put any 2 bar of soap > on the countertop"),
        ("move the keys to the ottoman", "put the keys > on the ottoman"),
        ("move the watering cans to the arm chair", "put all watering can > on the armchair"),
    ],
)
def test_a_name_in_the_vocabulary_is_one_noun_however_it_is_spaced(text, expected):
    intent = Parser(load_vocabulary("alfworld"), {}).parse(Utterance(1, text))
    assert (show_frame(intent.frames[0]), intent.guess) == (expected, "")


@pytest.mark.parametrize(
    "text",
    [
        "make sure the red block is on the blue one and the blue one is on the green one",
        "arrange the blocks so that the red one is on the blue one and "
        "the blue one is on the green one",
    ],
)
def test_every_clause_of_an_arrangement_is_wanted(text):
    steps = [(f.verb, *f.themes[0].adjectives, *f.goal.adjectives) for f in parse(text).frames]
    assert steps == [("put", "red", "blue"), ("put", "blue", "green")]


def test_a_towers_levels_run_from_the_bottom_up():
    (frame,) = parse(
        "build a tower with red on top, green at the bottom and blue in the middle"
    ).frames
    assert [theme.adjectives[0] for theme in frame.themes] == ["green", "blue", "red"]
