"""The dialogue's own logic, on one real look at a table. Nothing moves: tasks are only noted."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.stories import PANDA, Reply, Table, scene
from tutee_core.dialogue.dialogue import Dialogue
from tutee_core.discourse import states
from tutee_core.discourse.replies import load_replies
from tutee_core.language.parser import Parser
from tutee_core.memory.store import Store
from tutee_core.messages import (
    Code,
    Event,
    Explanation,
    NoteKind,
    Outcome,
    PerformResult,
    Status,
    Utterance,
)
from tutee_core.robots.profile import load_profile
from tutee_core.settings import DialogueSettings
from tutee_core.vocabulary import load_vocabulary

PARSER = Parser(load_vocabulary(), {})
OBJECTS = {
    "a": "red block 0.38 0.25",
    "b": "red block 0.38 0",
    "c": "red block 0.38 -0.25",
    "d": "green ball 0.48 0.12",
    "e": "yellow ball 0.48 -0.12",
    "f": "blue bowl 0.62 0.22",
    "g": "white plate 0.62 -0.2",
    "h": "purple can 0.62 0",
}


@pytest.fixture(scope="module")
def camera(labeller, tmp_path_factory):
    with closing(Table(scene(OBJECTS), labeller, str(tmp_path_factory.mktemp("home")))) as rig:
        looks = {}
        yield lambda words: looks.get(words) or looks.setdefault(words, rig.decision.observe(words))


class Talk:
    def __init__(self, camera, memory, profile=PANDA, **parameters):
        self.events, self.tasks, self.choices, self.scans = [], [], (), 0
        self.camera, self.time, self.latched, self.hidden = camera, 0.0, False, ""
        self.dialogue = Dialogue(
            DialogueSettings(**parameters),
            profile,
            self,
            memory,
            lambda: setattr(self, "latched", False),
            self.events.append,
            lambda ids: setattr(self, "choices", ids),
            lambda: self.time,
        )
        self.dialogue.greet()

    def explain(self, query):
        return Explanation()

    def observe(self, words, interrupt):
        belief = self.camera(words)
        gone = {thing.id for thing in belief.things if thing.name == self.hidden}
        things = tuple(thing for thing in belief.things if thing.id not in gone)
        facts = tuple(fact for fact in belief.facts if gone.isdisjoint(fact.args))
        self.belief = replace(belief, things=things, facts=facts)
        return self.belief

    def perform(self, goal, report):
        if self.latched:
            return PerformResult(Outcome(Status.REFUSED, Code.LATCHED, "the latch is set"))
        if goal.rehearse:
            return PerformResult(Outcome())
        goals = [literal for child in goal.task.children for literal in child.literals]
        self.scans += not goals
        self.tasks += [" ".join([g.name, *map(self.where, g.args)]) for g in goals]
        report(Event("action", status="started"))
        return PerformResult(Outcome(), tuple(goals), len(goal.task.children))

    def where(self, term):
        """The scene's name for the object that stands there."""
        if not (thing := self.belief.find(term)):
            return term
        x, y = (sum(thing.shape.body[k::2]) / len(thing.shape.body[k::2]) for k in (0, 1))
        places = {name: [*map(float, text.split()[2:])] for name, text in OBJECTS.items()}
        return min(places, key=lambda name: abs(places[name][0] - x) + abs(places[name][1] - y))

    def say(self, *lines):
        for line in lines:
            start = len(self.events)
            self.dialogue.hear(PARSER.parse(Utterance(start + 1, line)))
        return Reply(self.events[start:])


@pytest.fixture
def memory(tmp_path):
    with closing(Store(str(tmp_path))) as store:
        yield store


@pytest.fixture
def talk(camera, memory):
    return Talk(camera, memory)


CONVERSATIONS = {
    "grab the red block | number 3": ["holding c"],
    "grab the red block | two": ["holding b"],
    "grab the red block | the first one": ["holding a"],
    "grab the red block | 9 | the one on the right": ["holding c"],
    "grab the red block | not the left one | left": ["holding b"],
    "put the red block on the plate | 1 and 3": ["within a g", "within c g"],
    "grab the ball | what do you see? | how are you? | yellow": ["holding e"],
    "grab the ball | never mind, lift the can": ["holding h"],
    "move the can | onto the plate": ["within h g"],
    "grab the red block nearest the bowl": ["holding a"],
    "put the can on the plate | do the same with the green ball": ["within h g", "within d g"],
    "put the green ball in the bowl | now the yellow one": ["within d f", "within e f"],
    "grab the green ball | no, the yellow one | yes": ["holding d", "holding e"],
    "green ball in the bowl | yes": ["within d f"],
    "green ball in the bowl | no, the yellow one | yes": ["within e f"],
    "the can should be on the plate | yes": ["within h g"],
    "find the can and put it on the plate": ["within h g"],
    "there is a can next to the bowl, bring it to me": ["holding h"],
    "pick up the green ball and the can and put them on the plate": ["within d g", "within h g"],
    "put the balls in the bowl but don't touch the green one": ["within e f"],
    "put the left block on the right one": ["on a c"],
    "put the can in the bow | yes": ["within h f"],
    "put the can in the blue ball | yes": ["within h f"],
    "put the can in the bow | no": [],
    "grab the wooden can | yes": ["holding h"],
    "call the purple can fizzy | grab fizzy": ["holding h"],
    "don't put the can in the bowl, put it on the plate": ["within h g"],
    "leave the plate where it is and put the can on it": ["within h g"],
    "take can and put on plate": ["holding h", "within h g"],
    "load the plate with the balls": ["within d g", "within e g"],
    "grab the ball | not the green one, the yellow one": ["holding e"],
    "stop | yes | the left one": [],
}


@pytest.mark.parametrize(("lines", "goals"), CONVERSATIONS.items())
def test_a_conversation_ends_in_what_was_meant(talk, lines, goals):
    assert talk.say(*lines.split(" | ")).waits_for == "command"
    assert sorted(talk.tasks) == sorted(goals)


def test_a_repeated_step_takes_another_object(talk):
    talk.say("put a ball in the bowl twice")
    assert sorted(talk.tasks) == ["within d f", "within e f"]


def test_each_kind_of_choice_gets_its_own_question(talk):
    assert "the green ball or the yellow ball" in talk.say("grab the ball").text
    assert "1 to 3 from the left" in talk.say("grab the block").text
    assert [*map(talk.where, talk.choices)] == ["a", "b", "c"]
    assert "the left one or the right one" in talk.say("not the middle one").text
    talk.say("never mind")
    assert talk.choices == ()


@pytest.mark.parametrize(
    ("line", "cause", "advice"),
    [
        ("turn on the bowl", "no way to switch on the bowl", "pick up the blue bowl"),
        ("open the block", "no way to open", ""),
        ("put the block in the can", "solid", ""),
        ("pick up the plate", "too wide", "move something to the white plate"),
        ("put the can in the bowl, then grab the plate", "too wide", ""),
        ("put the can on the plate, but never move the can", "told me not to", ""),
    ],
)
def test_a_command_is_checked_whole_and_no_question_is_asked_in_vain(talk, line, cause, advice):
    reply = talk.say(line)
    assert (reply.status, reply.waits_for, talk.tasks) == ("refused", "command", [])
    assert cause in reply.text and advice in reply.text


def test_a_long_plan_has_to_be_confirmed(camera, memory):
    talk = Talk(camera, memory, long_plan=3)
    assert "4 steps" in talk.say("put both balls in the bowl").text
    assert talk.tasks == []
    assert talk.say("go ahead").status == "done"


def test_a_guess_is_read_back_and_remembered_only_once_confirmed(talk, memory):
    line = "i am far too lazy today so grab the can"
    assert '"pick up the can"' in talk.say(line).text
    talk.say("no")
    assert (talk.tasks, memory.read_notes(NoteKind.PARAPHRASE)) == ([], [])

    talk.say(line, "yes")
    assert talk.tasks == ["holding h"]
    assert memory.read_notes(NoteKind.PARAPHRASE, line)[0].value == "pick up the can"


def test_what_it_was_told_and_saw_outlasts_a_restart(camera, memory):
    Talk(camera, memory).say("my keys are in the hall", "by gizmo I mean the green ball")

    talk = Talk(camera, memory)
    talk.hidden = "purple can"
    assert "keys are in the hall" in talk.say("where are my keys?").text
    assert "I last saw the purple can" in talk.say("grab the can").text
    assert "fridge" in talk.say("find the milk").text
    talk.say("grab the gizmo")
    assert talk.tasks == ["holding d"]


@pytest.mark.parametrize("name", ["zorvek", "fred", "bolw"])
def test_a_new_name_is_taken_as_it_is_spelt(talk, name):
    assert f'"{name}" means' in talk.say(f"by {name} I mean the green ball").text
    assert "green ball" in talk.say(f"where is the {name}?").text
    talk.say(f"grab {name}")
    assert talk.tasks == ["holding d"]


def test_setbacks_in_a_row_bring_a_hint_and_wordings_vary(talk):
    first, second = (talk.say("grab the pink sponge").text for _ in range(2))
    assert "one step at a time" in second and "one step at a time" not in first
    assert talk.say("thanks").text != talk.say("thanks").text


def test_all_dialogue_acts_are_used(talk):
    talk.say("the of and", "the can", "grab the ball", "green", "turn on the bowl")
    talk.say("what do you see", "help", "put the can in the bow", "no")
    talk.say("to stow something, put it in the bowl", "find the milk", "stop")
    used = {event.name for event in talk.events if event.kind == "said"}
    assert used == set(load_replies().acts)


def test_the_docs_show_the_tables_as_they_are():
    assert (
        states.diagrams() in (Path(__file__).parents[1] / "docs/reference/dialogue.md").read_text()
    )


ASIDES = [
    "what do you see?",
    "hello",
    "who won the cup final?",
    "the keys are on the desk",
    "",
    "?",
]
LINES = sorted({line for lines in CONVERSATIONS for line in lines.split(" | ")})
LINES += ["continue", "put it down", "do that again", "stack", "all of them", "anywhere", "tidy up"]
AT_EASE = ("command", "steps")
HAPPENINGS = ["<time passes>", "<the latch is set>", "<a ball goes>", "<the blocks go>"]


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(LINES) | st.sampled_from(ASIDES + HAPPENINGS), max_size=8),
    st.sampled_from([PANDA, load_profile("ur5e")]),
)
def test_no_events_leave_it_stuck_or_move_it_with_a_question_open(camera, memory, events, profile):
    talk, waits_for = Talk(camera, memory, profile), "command"
    for event in events:
        tasks, scans, asking = len(talk.tasks), talk.scans, waits_for not in AT_EASE
        if event == "<time passes>":
            talk.time += 1000
            talk.dialogue.tick()
            assert not asking or "timeout" in [one.name for one in talk.events[-3:]]
            waits_for = "command"
        elif event in HAPPENINGS:
            talk.latched |= "latch" in event
            talk.hidden = {"<a ball goes>": "green ball", "<the blocks go>": "red block"}.get(
                event, ""
            )
        else:
            reply = talk.say(event)
            waits_for = reply.waits_for
            assert waits_for in states.WAITS_FOR.values() and reply.text
            assert bool(talk.choices) == (waits_for == "choice")
            assert waits_for in AT_EASE or len(talk.tasks) == tasks
            if asking and event in ASIDES:
                assert (waits_for not in AT_EASE, talk.scans) == (True, scans)

    assert talk.say("never mind", "cancel the lesson").waits_for == "command"
    if talk.say("lift the purple can").waits_for == "confirmation":
        talk.say("yes")
    assert talk.tasks[-1] == "holding h"
