"""Guessing the next task: habits, vetoes, wishes and corrections."""

import json
import random
from datetime import datetime, timedelta

import pytest

from tests.models import HANG, Raw
from tutee_core.anticipation.anticipator import Anticipator
from tutee_core.anticipation.correction import Corrector
from tutee_core.anticipation.goals import read, written
from tutee_core.anticipation.history import Diary
from tutee_core.clock import STOPPED
from tutee_core.errors import RequestError
from tutee_core.memory.store import Store
from tutee_core.messages import OWN_IDEA, Belief, Code, Episode, Outcome, Status, Thing, fact
from tutee_core.planning.domain import load_domain
from tutee_core.vocabulary import load_vocabulary

HOME, WORDS = load_domain("home"), load_vocabulary("home")
BOOK, LAMP, TELEVISION = "has(book, you)", "running(lamp)", "running(television)"
MILK, JUICE, CUTLETS = "has(milk, you)", "has(juice, you)", "has(cutlets, you)"
SEEN = {
    "item": ["book", "cup", "cereal", "milk", "juice", "cutlets", "apple", "newspaper"],
    "fixture": ["lamp", "television", "coffee table", "fridge", "bookshelf", "desk"],
    "person": ["you"],
}
BELIEF = Belief(
    things=tuple(Thing(f"{noun}_1", noun, "") for nouns in SEEN.values() for noun in nouns),
    facts=tuple(fact(sort, f"{noun}_1") for sort, nouns in SEEN.items() for noun in nouns),
)


class Household:
    def __init__(self, folder, model=None):
        self.memory, self.now = Store(str(folder)), datetime(2030, 3, 4, 19)
        self.anticipator = Anticipator(HOME, self.memory, WORDS, model)
        self.belief, self.impossible = BELIEF, set()

    def asks(self, *tasks, source="owner", outcome=Outcome(), utterance=0):  # noqa: B008
        for task in tasks:
            self.memory.remember(
                Episode(utterance, "", source, outcome, goal=read(task), time_ns=self.time_ns)
            )
            self.now += timedelta(minutes=5)

    def accepts(self, task):
        self.asks(task, source=OWN_IDEA)

    def vetoes(self, task, **more):
        self.asks(task, source=OWN_IDEA, outcome=Outcome(Status.REFUSED, Code.VETOED), **more)

    def next_day(self, hour=19, days=1):
        self.now = (self.now + timedelta(days=days)).replace(hour=hour, minute=0)

    def every_day(self, *tasks, days=5):
        for _ in range(days):
            self.asks(*tasks)
            self.next_day()

    @property
    def time_ns(self):
        return int(self.now.timestamp() * 1e9)

    def guesses(self, current="", after=(), **more):
        def feasible(goal):
            switchless = goal[0].name == "running" and goal[0].args[0] in SEEN["item"]
            return written(goal) not in self.impossible and not switchless

        facts = (*self.belief.facts, *after)
        found = self.anticipator.predict(
            read(current), self.belief, facts, self.time_ns, feasible, **more
        )
        return [written(goal) for goal in found]


@pytest.fixture
def home(tmp_path):
    return Household(tmp_path)


def test_the_lamp_follows_the_book_once_that_is_a_habit(home):
    assert home.guesses(BOOK) == []
    home.every_day(BOOK, LAMP, MILK, days=1)
    assert home.guesses(BOOK) == []
    home.every_day(BOOK, LAMP, MILK, days=2)
    assert home.guesses(BOOK)[0] == LAMP


def test_the_time_of_day_decides_between_two_habits(home):
    for _ in range(6):
        home.next_day(hour=8)
        home.asks(LAMP, MILK)
        home.next_day(hour=20, days=0)
        home.asks(LAMP, BOOK)
    home.next_day(hour=8)
    assert home.guesses(LAMP)[0] == MILK
    home.asks(LAMP, MILK)
    home.next_day(hour=20, days=0)
    assert home.guesses(LAMP)[0] == BOOK


def test_tomorrows_first_task_is_not_begun_tonight(home):
    home.every_day(BOOK, LAMP, MILK)
    home.asks(BOOK, LAMP)
    assert home.guesses(MILK) == []
    home.asks(MILK)
    home.next_day()
    assert home.guesses()[0] == BOOK


def test_a_user_without_habits_is_seldom_second_guessed(home):
    rng, tasks = random.Random(0), [f"has({noun}, you)" for noun in SEEN["item"]]
    tasks += [f"on({noun}, desk)" for noun in SEEN["item"]]
    guessed = 0
    for _ in range(12):
        for task in rng.choices(tasks, k=6):
            guessed += bool(home.guesses(task))
            home.asks(task)
        home.next_day()
    assert guessed <= 7


def test_a_new_habit_soon_outweighs_a_long_one(home):
    home.every_day(BOOK, LAMP, MILK, days=40)
    home.every_day(BOOK, TELEVISION, MILK, days=1)
    assert home.guesses(BOOK)[0] == LAMP
    home.every_day(BOOK, TELEVISION, MILK, days=3)
    assert home.guesses(BOOK)[0] == TELEVISION


def test_other_words_for_one_task_make_one_habit(home):
    for words in ("running(light)", "switch_on(lamp)", "running(table lamp)"):
        home.every_day(BOOK, words, MILK, days=1)
    assert home.guesses("fetch(book)")[0] == LAMP


def test_what_cannot_be_done_is_not_proposed(home):
    for task in (LAMP, TELEVISION, LAMP, LAMP, TELEVISION, LAMP, TELEVISION, LAMP):
        home.every_day(BOOK, task, days=1)
    home.impossible = {LAMP}
    assert home.guesses(BOOK)[0] == TELEVISION
    assert LAMP not in home.guesses(BOOK)


def test_a_habit_is_learned_in_one_sitting_at_a_table(tmp_path):
    table = Household(tmp_path)
    table.anticipator = Anticipator(load_domain("tabletop"), table.memory, load_vocabulary())
    table.belief = Belief(things=(Thing("a", "block", "red"), Thing("b", "bowl", "blue")))
    into, out = "within(red block, blue bowl)", "on(red block, table)"
    table.asks(into, out, into, out, into, out)
    assert table.guesses("within(red cube, blue bowl)")[0] == out


def test_the_robots_own_ideas_never_become_a_habit_by_themselves(home):
    for _ in range(20):
        home.asks(BOOK)
        home.accepts(TELEVISION)
        home.next_day()
    assert home.guesses(BOOK) == []


def test_a_habit_lasts_while_the_robot_is_let_keep_it(home):
    home.every_day(BOOK, LAMP, MILK, days=4)
    for _ in range(30):
        home.asks(BOOK)
        home.accepts(LAMP)
        home.asks(MILK)
        home.next_day()
    assert home.guesses(BOOK)[0] == LAMP
    home.every_day(BOOK, TELEVISION, MILK, days=4)
    assert home.guesses(BOOK)[0] == TELEVISION


def test_a_veto_in_one_setting_spares_another_and_asking_lifts_it(home):
    home.every_day(BOOK, LAMP, MILK, CUTLETS, LAMP, JUICE, days=8)
    home.vetoes(LAMP, utterance=7)
    home.asks(BOOK, utterance=7)
    home.next_day()
    assert LAMP not in home.guesses(BOOK)[:1]
    home.asks(BOOK, MILK)
    assert home.guesses(CUTLETS)[0] == LAMP
    home.asks(CUTLETS, LAMP, JUICE)
    home.next_day()
    assert home.guesses(BOOK)[0] == LAMP


def test_a_reverted_idea_counts_as_vetoed(home):
    home.every_day(BOOK, LAMP, MILK)
    home.asks(BOOK)
    home.accepts(LAMP)
    home.vetoes(LAMP)
    home.next_day()
    assert LAMP not in home.guesses(BOOK)[:1]


def test_a_clock_that_jumps_about_gives_chances_all_the_same(home):
    for days in (0, -4000, 9000, -5000, 1, 1, 1):
        home.next_day(days=days)
        home.asks(BOOK, LAMP, MILK)
    home.next_day()
    assert home.guesses(BOOK)[0] == LAMP


def test_only_new_episodes_are_fetched(home):
    home.every_day(BOOK, LAMP, MILK, days=30)
    diary, recall, limits = Diary(home.memory), home.memory.recall, []
    diary.read()
    home.memory.recall = lambda limit: limits.append(limit) or recall(limit)
    for more in (0, 1, 3, 20):
        home.asks(*[JUICE] * more)
        assert diary.read() == recall(1000)[::-1]
    assert max(limits) < 90


def test_a_veto_holds_at_once_and_the_next_day_but_not_for_ever(home):
    home.every_day(BOOK, LAMP, MILK)
    home.asks(BOOK)
    home.vetoes(LAMP)
    assert LAMP not in home.guesses()
    home.next_day()
    assert LAMP not in home.guesses(BOOK)[:1]
    home.next_day(days=21)
    assert home.guesses(BOOK)[0] == LAMP


def test_something_to_drink_replaces_the_cutlets(home):
    home.every_day("has(cereal, you)", CUTLETS, BOOK, JUICE)
    assert home.guesses("has(cereal, you)")[0] == CUTLETS
    assert home.guesses("has(cereal, you)", wish="no, something to drink") == [JUICE, MILK]
    assert home.guesses("has(cereal, you)", wish="a drink, but not juice") == [MILK]
    assert home.guesses("has(cereal, you)", wish="something to wear") == []


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("on(mug, coffee table)", "on(cup, coffee table)"),
        ("has(cornflakes, you)", "has(cereal, you)"),
        ("running(light)", LAMP),
        ("grasp(agent, book)", "holding(book)"),
        ("has(user, book)", BOOK),
        ("bring(the book)", BOOK),
        ("switched_on(tablelamp)", LAMP),
        ("turn_off(tv)", "not running(television)"),
        ("on(lamp)", LAMP),
        ("close(refrigerator)", "not open(fridge)"),
        ("warm(milk) and give(milk, me)", f"hot(milk) and {MILK}"),
        ("contains(mug, espresso)", "contains(cup, coffee)"),
        ("has(banana, you)", "has(banana, you)"),
        ("has(umbrella, you)", "has(umbrella, you)"),
        ("has(orange juice, you)", JUICE),
        ("running(bedside light)", "running(bedside lamp)"),
        ("has(pippin, you)", "has(apple, you)"),
        ("put(book, me)", ""),
        ("juggle(apple)", ""),
        ("running(lamp, desk, cup)", ""),
    ],
)
def test_near_words_become_the_domains(said, meant):
    assert written(Corrector(HOME, WORDS, BELIEF).correct(read(said))) == meant


@pytest.fixture
def advised(tmp_path, server):
    home = Household(tmp_path, server.client(llm_context=1024))
    home.every_day(BOOK, LAMP, MILK)
    return home


def nexts(*tasks):
    return [json.dumps({"next": task}) for task in tasks]


def test_the_model_is_told_of_habits_related_things_and_the_outcome(advised, server):
    server.answers = nexts("switchon(tablelamp)")
    assert advised.guesses(BOOK, [fact("has", "book_1", "you_1")])[0] == LAMP
    lines = dict(line.split(": ") for line in server.lines[0].splitlines())
    assert lines["Usually next"].startswith(f"{LAMP} 5 times")
    assert lines["Things"].startswith("not running(lamp)")
    assert (lines["Time"], lines["Now"], lines["Outcome"]) == ("19:00", BOOK, BOOK)


def test_the_model_is_asked_again_until_its_task_exists_and_can_be_done(advised, server):
    server.answers, advised.impossible = nexts("juggle(apple)", JUICE, "give(cornflakes)"), {JUICE}
    assert advised.guesses(BOOK)[:2] == ["has(cereal, you)", LAMP]
    assert server.lines[-1].splitlines()[-2:] == [
        "Not juggle(apple): there is no such task",
        f"Not {JUICE}: it is done or impossible",
    ]


def test_the_model_cannot_overrule_a_veto_or_a_wish(advised, server):
    advised.vetoes(JUICE)
    server.answers = nexts(JUICE, CUTLETS, BOOK)
    assert advised.guesses(BOOK, wish="something to drink") == [MILK]
    assert len(server.lines) == 3
    assert f"Ruled out: {JUICE}" in server.lines[0]


@pytest.mark.parametrize("answer", [Raw(404), *nexts("I think " * 500, "(((", "")])
def test_habit_decides_when_the_model_is_of_no_use(advised, server, answer):
    server.answers = [answer]
    assert advised.guesses(BOOK)[0] == LAMP
    assert len(server.lines) <= 2


def test_a_stop_does_not_wait_for_the_model(advised, server):
    def interrupt():
        if server.hanging.is_set():
            raise RequestError(STOPPED)

    server.answers = [HANG]
    with pytest.raises(RequestError):
        advised.guesses(BOOK, interrupt=interrupt)
