"""The closed classes of words. Nouns and adjectives are open: the vision model judges those."""

from __future__ import annotations

Table = dict[tuple[str, ...], str]


def table(**meanings: str) -> Table:
    """From `meaning="one wording, another"` to a look-up by words."""
    return {
        tuple(wording.split()): meaning.rstrip("_")
        for meaning, wordings in meanings.items()
        for wording in wordings.split(",")
    }


VERBS = table(
    pick="pick, pickup, grab, grasp, grip, take, lift, get, hold, fetch, raise, collect, seize,"
    " snatch, take hold of, get hold of, get me, grab me, fetch me, retrieve",
    put="put, place, move, set, lay, bring, carry, transfer, shift, relocate, position, deposit,"
    " insert, stick, load, leave, rest, stand, i want, i would like",
    stack="stack, pile, build a tower with, build a tower of, build a tower from, build a tower"
    " out of, make a tower with, make a tower of, make a tower from, make a tower out of,"
    " make a stack of, build a tower, make a tower",
    release="drop, release, let go of, let go",
    remove="remove, unstack",
    return_="return",
)
# Their own meaning is not "put", even in a sentence of that shape.
OTHER_VERBS = frozenset(
    "turn switch look point find search count show tell keep make push pull pour cut slice break"
    " smash hit open close wash clean wipe paint draw write watch check see touch tap knock forget"
    " undo".split()
)

_SIDES = {"left": "left", "right": "right"}
RELATIONS = table(
    in_="in, inside, inside of, within, in the middle of, in the centre of, in the center of",
    into="into, in to",
    on="on, on top of, on the top of, atop, upon, over, above",
    onto="onto, on to, to the top of, onto the top of",
    to="to, over to",
    away="away from",
    from_="from, out of, off, off of, from inside, from on top of, from the top of, out from",
    under="under, underneath, beneath, below, from under",
    beside="beside, next to, near, near to, close to, by, alongside, adjacent to, nearby, closer"
    " to",
    front="in front of",
    behind="behind, in back of",
    closest="closest to, nearest to, nearest",
    furthest="furthest from, farthest from, furthest away from, farthest away from",
    **{
        meaning: ",".join(
            f"{lead} {side} {tail}"
            for lead in ("", "to the", "on the", "at the", "to")
            for tail in ("of", "side of", "hand side of")
        )
        for meaning, side in _SIDES.items()
    },
)
# How a relation reads as a destination. Those that are missing only ever describe an object.
DESTINATIONS = {"into": "in", "onto": "on", "to": "on"}
DESTINATIONS |= {name: name for name in ("in", "on", "beside", "left", "right", "front", "behind")}
DIRECTED = frozenset({"into", "onto", "to"})

RANKS = table(
    left="left, leftmost, left most, left hand",
    right="right, rightmost, right most, right hand",
    near="near, nearer, nearest, closer, closest, front, frontmost",
    far="far, farther, farthest, further, furthest, back, rear",
    middle="middle, centre, center, central",
    top="top, topmost, upper, highest",
    bottom="bottom, lower, lowest",
    big="big, bigger, biggest, large, larger, largest",
    small="small, smaller, smallest, little, tiny",
    tall="tall, taller, tallest",
    short="short, shorter, shortest",
    other="other, remaining",
    last="last",
)
PLACES = table(
    **{
        meaning: ",".join(
            f"{lead} {owner} {far} {side} {tail}"
            for lead in ("on", "to", "at", "from", "furthest to", "farthest to")
            for owner in ("the", "your")
            for far in ("", "far")
            for tail in ("", "side", "hand side")
        )
        for meaning, side in _SIDES.items()
    },
    near="at the front, in the front, in front, from the front, closest to you, nearest to you,"
    " nearest you, closer to you, nearer to you, near you, close to you, closest to the"
    " robot, nearest to the robot, nearest the robot, closest, nearest, closer, nearer",
    far="at the back, in the back, from the back, furthest from you, farthest from you, further"
    " away, farther away, furthest away, farthest away, further from you, farther from you,"
    " furthest away from you, farthest away from you, furthest from the robot, farthest from"
    " the robot",
    middle="in the middle, in the centre, in the center, in between",
    top="on top, at the top, from the top, on the top",
    bottom="at the bottom, on the bottom, from the bottom",
)
DETERMINERS = table(
    the="the, that, this, those, these, my, your",
    any="a, an, any, some, another, either, one of the, any of the, either of the, any one of"
    " the, one of those, one of these, one more",
    all="all, all the, all of the, all those, all of those, all these, all of these, all my,"
    " every, each, each of the, both, both the, both of the, every single, the rest of the,"
    " all of my",
)
PRONOUNS = table(
    it="it, that, this, that one, this one, that thing, what you are holding, whatever you are"
    " holding",
    them="them, those, these, them all, all of them, both of them, them both, each of them",
    all="everything, all of it",
    rest="the rest, the others, everything else",
    any="something, anything, one of them, either of them, any of them, whichever, whichever you"
    " like, you choose, you pick, you decide, it does not matter, does not matter, i do not care,"
    " i do not mind, up to you",
)
EXCEPT = table(but="except, except for, but not, but, other than, apart from, besides")
ANYWHERE = table(anywhere="anywhere, anywhere you like, wherever, wherever you like")
RELATIVE = table(
    that="that is, which is, that are, which are, sitting, lying, standing, located, resting"
)
GENERIC_NOUNS = frozenset({"one", "thing", "object", "item", "stuff"})
SHADES = frozenset({"light", "dark", "pale", "bright"})
NUMBERS = {
    w: n for n, w in enumerate("one two three four five six seven eight nine ten".split(), 1)
}
NUMBERS |= {str(number): number for number in range(1, 41)}
ORDINALS = {
    w: n for n, w in enumerate("first second third fourth fifth sixth seventh eighth".split(), 1)
}
ORDINALS |= {"1st": 1, "2nd": 2, "3rd": 3, "4th": 4, "5th": 5}

TOWER = table(
    tower="on top of each other, on each other, on top of one another, together, into a tower, in"
    " a tower"
)
PARTICLES = table(
    up="up, back up", down="down, back down", out="out, off", away="away, aside, over", back="back"
)
JOINERS = table(
    then=", then, and then, and, after that, and after that, afterwards, finally, next, also"
)
JOINERS[(",",)] = JOINERS.pop(())
OPENERS = table(
    polite="please, kindly, now, ok, okay, alright, all right, hey, hi, hello, robot, tutee, so,"
    " well, just, can you, could you, would you, will you, would you mind, i want you to, i"
    " need you to, try to, i would like you to, go ahead and, go and, let us, first, then,"
    " and, next, great, good, nice, thanks, thank you, actually, instead, try and, do me a"
    " favour and, do me a favor and, you can, you should, is it possible to, be so kind as"
    " to, finally, also, perfect, cool"
)
FILLERS = table(
    polite="please, for me, thanks, thank you, right now, now, again, too, as well, carefully,"
    " gently, slowly, quickly, kindly, just, directly, instead, if you can, will you, would"
    " you, one by one, one at a time, currently, somewhere, um, uh, coloured, colored, is fine,"
    " will do"
)
NEGATIONS = frozenset(set("not never no without unless nothing none avoid".split()))
CONDITIONS = frozenset(set("if until when while whenever before after or otherwise".split()))

STOP_WORDS = frozenset({"stop", "halt", "freeze", "abort"})
SHORT_ANSWERS = table(
    stop="wait, hold on, hold it, hold still, pause, whoa, do not move, stand still, enough, no"
    " no, hang on",
    resume="continue, resume, go on, carry on, keep going, try again, retry, proceed",
    cancel="cancel, cancel that, never mind, nevermind, forget it, forget that, forget about it,"
    " neither, neither of them, none, none of them, nothing, nowhere",
    yes="yes, yeah, yep, sure, ok, okay, correct, go ahead, do it, yes please",
    no="no, nope, no thanks, do not, do not do that, not that, not that one, wrong, wrong one,"
    " that is wrong, that is the wrong one",
    greeting="hello, hi, hey, good morning, good afternoon, good evening, hello there, hi there",
    thanks="thanks, thank you, good job, well done, great, nice, perfect, cool, good, bye, goodbye",
)
QUESTIONS = table(
    see="what do you see, what can you see, what are you seeing, what you see, what you can see,"
    " what is there, what is here, what do we have, describe, describe the scene, look around,"
    " look, take a look, what is in front of you, what is in view, what is visible, list, what"
    " you are seeing, describe what you see, what are you looking at, what else do you see, what"
    " else can you see",
    where="where is, where are, where can i find, where did you put, find, locate",
    count="how many, count",
    exists="is there, are there, do you see, can you see, see, do we have",
    holding="what are you holding, are you holding, what is in your hand, what is in your"
    " gripper, what you are holding, what do you have, what have you got, what are you"
    " carrying",
    help="help, help me, what can you do, what can i say, who are you, what are you, what do you"
    " do",
    history="what did you do, what did you just do, what have you done, what did you do last,"
    " what have you done so far",
)
