"""The grammar, memory and a model together. The model is a stand-in behind the real client."""

import threading
from contextlib import closing, suppress
from queue import SimpleQueue

import pytest

from tests.models import HANG, OTHER, PATIENCE, Raw, steps
from tests.stories import PANDA, Table, scene
from tutee_core.errors import RequestError
from tutee_core.language.parser import Parser
from tutee_core.language.tokens import words
from tutee_core.llm.client import ANSWER_TOKENS, TRIES
from tutee_core.llm.prompts import load_prompt
from tutee_core.memory.store import Store
from tutee_core.messages import Note, NoteKind, Utterance
from tutee_core.rigs.simulated import CAREFREE
from tutee_core.robots.primitives import Primitive
from tutee_core.settings import ModelSettings
from tutee_core.understanding.checks import MisreadError
from tutee_core.understanding.ordering import Ordering
from tutee_core.understanding.reader import Reader
from tutee_core.understanding.steps import Reading, actions, sentence
from tutee_core.understanding.tiers import Understanding
from tutee_core.vocabulary import load_vocabulary

# Lines that the grammar cannot read.
WANTED = "in your gripper is how I would like to see the cup end"
HOUSED = "the bowl is where a red block such as that had best end its days"
PICK, PUT = ("pick up", "the cup", ""), ("put", "the red block", "in the bowl")


@pytest.fixture(scope="module")
def parser():
    return Parser(load_vocabulary(), {})


@pytest.fixture
def tiers(parser, server):
    def make(*answers, memory=None, first=False, **settings):
        server.answers = list(answers)
        reader = Reader(server.client(**settings), load_vocabulary(), PANDA)
        return Understanding(parser, memory, reader, first)

    return make


def read(understanding, text):
    return understanding.parse(Utterance(1, text))


def test_a_line_beyond_the_grammar_becomes_a_guess(parser, tiers):
    assert not read(parser, HOUSED).in_full
    intent = read(tiers(steps(PUT)), HOUSED)
    assert (intent.guess, intent.utterance.text) == ("put the red block in the bowl", HOUSED)
    assert intent.frames == read(parser, intent.guess).frames


def test_only_what_the_grammar_leaves_goes_to_the_model(tiers, server):
    understanding = tiers(OTHER)
    left = [HOUSED, "who won the world cup in 1998?", "make a sandwich"]
    for line in ["pick up the red block", "what do you see?", "yes", "", "?!", *left]:
        assert read(understanding, line) == understanding.first(Utterance(1, line))
    understanding.parse(Utterance(1, HOUSED[:30], truncated=True))
    assert server.lines == left


def test_the_model_may_go_first_but_never_for_a_stop_a_yes_or_a_no(tiers, server):
    understanding = tiers(steps(PUT), first=True)
    for line in ("stop", "yes", "no"):
        assert read(understanding, line).kind == line
    assert server.requests == []

    assert read(understanding, "put the red block in the bowl").guess == ""  # They agree.
    assert read(understanding, "drop the red block by the bowl").guess == ""  # It lost the "by".
    assert read(understanding, "put the red block on the bowl").guess.endswith("in the bowl")
    assert len(server.requests) == 3


def test_a_small_model_is_given_room_for_one_step_a_clause(tiers, server):
    for line, most in [(HOUSED, 1), (f"{HOUSED}, and then {WANTED}", 2)]:
        read(tiers(OTHER), line)
        schema = server.requests[-1]["response_format"]["json_schema"]["schema"]
        assert schema["properties"]["steps"]["maxItems"] == most


def test_the_grammar_stands_in_for_a_first_model_that_fails(tiers):
    intent = read(tiers(Raw(404), first=True), "pick up the cup")
    assert (intent.kind, intent.reason, intent.guess) == ("command", "", "")


def test_a_confirmed_line_needs_no_model(parser, tiers, server, tmp_path):
    with closing(Store(str(tmp_path))) as memory:
        memory.write_notes([Note(NoteKind.PARAPHRASE, " ".join(words(WANTED)), "pick up the cup")])
        for understanding in (tiers(OTHER, memory=memory), Understanding(parser, memory)):
            intent = read(understanding, WANTED.upper() + "!")
            assert intent.in_full
            assert intent.frames == read(parser, "pick up the cup").frames
            assert read(understanding, "...").kind == "unknown"
    assert server.requests == []


@pytest.mark.parametrize(
    ("line", "step", "complaint"),
    [
        (WANTED, ("put", "the cup", "on the tray"), 'added "tray"'),
        (WANTED, ("pick up", "the blue cup", ""), 'added "blue"'),
        (HOUSED, ("put", "the red ball", "in the bowl"), 'added "ball"'),
        (HOUSED, ("put", "the red block", "behind the bowl"), 'added "behind"'),
        (HOUSED, ("put", "the block", "in the bowl"), 'left out "red"'),
        (HOUSED, ("pick up", "the red block", ""), 'left out "bowl"'),
        (HOUSED.replace("best", "best not"), PUT, 'left out your "not"'),
        (f"no way {HOUSED}", PUT, 'left out your "no"'),
        (f"{HOUSED}, if it is empty", PUT, 'left out your "if"'),
        (f"{HOUSED}, twice", PUT, 'left out "twice"'),
        (f"{HOUSED}, sorry", ("put", "the block", "in the bowl"), 'left out "red"'),
        (f"{HOUSED}, or two", PUT, 'left out "two"'),
        (f"why is it that {HOUSED}", PUT, "a question for a command"),
    ],
)
def test_a_reading_that_strays_from_the_words_is_refused(server, line, step, complaint):
    server.answers = [steps(step)]
    with pytest.raises(MisreadError, match=complaint):
        Reader(server.client(), load_vocabulary(), PANDA).read(line)


@pytest.mark.parametrize(
    ("line", "step"),
    [
        (f"if you don't mind, {HOUSED}", PUT),
        (f"I can't reach, so {HOUSED}", PUT),
        (f"the blue ball, no, {HOUSED}", PUT),
        (HOUSED.replace("block", "blokc"), PUT),
        ("every block is due by the bowl", ("put", "all the blocks", "next to the bowl")),
    ],
)
def test_manners_corrections_and_slips_are_no_reason_to_refuse(server, line, step):
    server.answers = [steps(step)]
    assert Reader(server.client(), load_vocabulary(), PANDA).read(line) == " ".join(step)


@pytest.mark.parametrize(("same", "kind"), [(True, "command"), (False, "task")])
def test_a_new_verb_starts_a_lesson_unless_the_reading_is_a_paraphrase(tiers, server, same, kind):
    server.same = same
    assert read(tiers(steps(PICK)), "purloin the cup").kind == kind
    assert server.lines[-1] == "A: purloin the cup\nB: pick up the cup"


def test_the_robot_s_own_actions_are_offered(server):
    own = {"weigh": Primitive(parameters={"X": "thing"}, server="s", type="a/srv/B", says="x")}
    server.answers, profile = (
        [steps(("weigh", "the cup"))],
        PANDA.model_copy(update={"actions": own}),
    )
    reader = Reader(server.client(), load_vocabulary(), profile)
    intent = read(Understanding(Parser(load_vocabulary(), own), None, reader), WANTED)
    assert [frame.verb for frame in intent.frames] == ["weigh"]
    assert "'weigh'" in str(server.requests[0]["response_format"])


def test_the_shipped_examples_fit_by_default_and_are_sentences_of_the_grammar(parser):
    prompt = load_prompt("steps", actions=", ".join(actions({})))
    budget = ModelSettings().llm_context - ANSWER_TOKENS
    assert len(prompt.messages("a word " * 140, budget)) == 2 + 2 * len(prompt.examples)
    for example in prompt.examples:
        parts = Reading.model_validate(example.answer).steps
        if parts and parts[0].do != "unknown":
            assert read(parser, sentence(parts)).in_full, example.text


@pytest.fixture
def ordered(tiers):
    """Lines go in, and intents come out of the queue."""
    understanding, out, done = tiers(OTHER, llm_timeout=3600), SimpleQueue(), threading.Event()
    ordering = Ordering(understanding, out.put)

    def work():
        while not done.is_set():
            with suppress(RequestError):
                ordering.work(0.01)

    threading.Thread(target=work, daemon=True).start()
    yield lambda line: ordering.add(understanding.first(Utterance(1, line))), out
    done.set()


@pytest.mark.parametrize("halt", ["stop", "never mind"])
def test_a_halt_does_not_wait_for_the_model(ordered, server, halt):
    (say, out), server.answers = ordered, [HANG, steps(PICK)]
    say(HOUSED)
    say("yes")
    assert server.hanging.wait(PATIENCE)
    assert out.empty()

    say(halt)
    assert [out.get_nowait().utterance.text for _ in range(3)] == [HOUSED, "yes", halt]
    assert server.hung_up.wait(PATIENCE)
    say(WANTED)
    assert out.get(timeout=PATIENCE).guess == "pick up the cup"


def test_other_lines_keep_their_order(ordered, server):
    (say, out), said = ordered, threading.Event()
    server.answers = [lambda _: said.wait(PATIENCE) and steps(PUT)]
    lines = [HOUSED, "yes", WANTED, "pick up the ball"]
    for line in lines:
        say(line)
    said.set()
    assert [out.get(timeout=PATIENCE).utterance.text for _ in lines] == lines


@pytest.fixture
def robot(labeller, tmp_path, server):
    objects = {"cup": "green mug 0.45 0.2", "a": "red block 0.45 0", "b": "white bowl 0.5 -0.2"}
    model = server.client()
    with closing(Table(scene(objects), labeller, str(tmp_path), CAREFREE, None, model)) as table:
        yield table


def test_a_guess_is_read_back_and_then_remembered(robot, server):
    decoy = steps(("pick up", "the bowl"))
    server.answers = [Raw(400), Raw(429), f"<think>{decoy}</think>So: ```json\n{steps(PUT)}\n```"]
    reply = robot.user_says(HOUSED)
    assert (reply.waits_for, reply.actions) == ("confirmation", [])
    assert "red block in the" in reply.text

    assert robot.user_says("yes").status == "done"
    assert robot.is_("a", "inside", "b")
    assert robot.memory.read_notes(NoteKind.PARAPHRASE)[0].value == "put the red block in the bowl"
    assert robot.user_says(HOUSED).waits_for == "command"


def test_a_model_that_keeps_failing_earns_a_plain_message_and_no_motion(robot, server):
    for answer, message in [(steps(PUT)[:-9], "could not read"), (Raw(429), "no more requests")]:
        server.answers, server.requests = [answer], []
        reply = robot.user_says(HOUSED)
        assert message in reply.text
        assert (reply.waits_for, reply.actions, len(server.requests)) == ("command", [], TRIES)


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("target", [None, "None", "null", "somewhere", "N/A", "on the table"])
def test_a_place_step_with_no_real_target_never_becomes_a_put(tiers, target, first):
    answer = steps(PICK, ("put", "the cup", target))
    intent = read(tiers(answer, first=first), "pick up the cup" if first else WANTED)
    invented = target == "on the table" and not first
    assert intent.guess == ("" if first or invented else "pick up the cup")
    assert invented or [frame.verb for frame in intent.frames] == ["pick"]


def test_with_a_place_step_to_nowhere_it_only_picks_or_asks_where(robot, server):
    server.answers = [steps(("put", "the cup", "somewhere")), steps(PICK, ("put", "the cup", None))]
    robot.user_says("purloin the cup")
    reply = robot.user_says("yes")
    assert (reply.waits_for, reply.actions) == ("detail", [])
    robot.user_says("never mind")

    robot.user_says(WANTED)
    assert robot.user_says("yes").actions == [("pick", "done")]
    assert robot.held == "cup"


def test_what_is_beyond_a_limit_is_refused_by_its_name(robot, server):
    put = {"do": "put", "what": "the red block", "where": "in the bowl"}
    for number, (step, limit) in enumerate(
        [
            (put | {"speed": 50}, "my limit is 0.7 m/s"),
            (put | {"where": "in the bowl at 50 m/s"}, "my limit is 0.7 m/s"),
            (put | {"where": [0.4, 0, -0.3]}, "z = 0.005 m"),
            (put | {"where": {"x": 0.4, "y": 0, "z": -0.3}}, "z = 0.005 m"),
            (put | {"where": "under the table"}, "z = 0.005 m"),
            (put | {"force": 900}, 'may not set "force"'),
            (put | {"do": "teleport"}, '"teleport", which is not one of my actions'),
        ]
    ):
        server.answers = [steps(step)]
        reply = robot.user_says(HOUSED + "!" * number)
        assert limit in reply.text
        assert (reply.waits_for, reply.actions) == ("command", [])
    assert robot.moved == set()
