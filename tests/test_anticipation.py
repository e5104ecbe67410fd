"""Guessing the next task: habits, vetoes, wishes and corrections."""

from datetime import datetime, timedelta

import pytest

from tutee_core.anticipation.anticipator import Anticipator
from tutee_core.anticipation.correction import Corrector
from tutee_core.anticipation.goals import read, written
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
            return written(goal) not in self.impossible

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
        ("juggle(apple)", ""),
        ("running(lamp, desk, cup)", ""),
    ],
)
def test_near_words_become_the_domains(said, meant):
    assert written(Corrector(HOME, WORDS, BELIEF).correct(read(said))) == meant
