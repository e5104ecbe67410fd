"""A small flat, as the facts that a robot which has seen all of it would believe."""

from tutee_core.messages import Literal, fact
from tutee_core.planning.domain import load_domain
from tutee_core.planning.planner import Planner

HOME = Planner(load_domain("home"))


def literals(text):
    """Reads 'on cup table, not open door'."""
    parts = [part.split() for part in text.split(",") if part.strip()]
    return [
        Literal(words[1], tuple(words[2:]), True) if words[0] == "not" else fact(*words)
        for words in parts
    ]


def flat(more="", less=""):
    facts = literals("""
        room kitchen, room hall, room study, in_room hall, person user, visits user study,
        fixture counter, fixture fridge, fixture microwave, fixture sink, fixture table,
        fixture desk, stands counter kitchen, stands fridge kitchen, stands microwave kitchen,
        stands sink kitchen, stands table hall, stands desk study, stores counter, stores fridge,
        stores table, stores desk, hollow fridge, openable fridge, chills fridge,
        heats microwave, switchable microwave, washes sink, drains sink, supplies sink water,
        item coffee, item book, item bowl, item apple, item knife, item milk_jug, item glass,
        on coffee table, on book desk, on bowl counter, on apple fridge, on knife counter,
        on milk_jug fridge, on glass counter, stores bowl, sliceable apple, blade knife,
        vessel milk_jug, vessel glass, contains milk_jug milk, open study_door,
    """)
    facts += door("kitchen_door", "hall", "kitchen") + door("study_door", "hall", "study")
    facts += literals(more)
    return {*facts, *HOME.assume(facts)}.difference(literals(less))


def door(name, one, other):
    return literals(
        f"door {name}, openable {name}, joins {name} {one} {other}, joins {name} {other} {one}"
    )
