"""Explains surprises by as few outside events and exceptions to defaults as will do."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass

from tutee_core.clock import Interrupt, never
from tutee_core.messages import Literal, opposite
from tutee_core.planning.domain import Action
from tutee_core.planning.encoding import Atom, Encoding, atom_of, literal_of, rule
from tutee_core.planning.planner import Facts, ObstacleError, Planner
from tutee_core.planning.program import Program

_SPAN = 4
"""Steps to a moment: others' events, the robot's action, and twice more events."""
_RULES = """
% Others may act between the robot's steps, and a default may have an exception.
{ do(E, t) : event(E, _) } :- open(t).
:- broken(E, _, _, t), event(E, _), open(t).
#show do(E, t) : do(E, t), open(t).
impossible(t) :- broken(_, _, _, t).

% The fewest causes. Then exceptions before events, events whose results were seen before those
% whose results were not, the order of the file, and as late as can be.
:~ do(E, t), open(t). [1@5, E, t]
:~ do(E, t), open(t). [1@4, E, t]
:~ invented(E, t). [1@3, E, t]
:~ do(E, t), open(t), event(E, I). [I@2, E, t]
:~ do(E, t), open(t), final(T). [T-t@1, E, t]
"""


@dataclass(frozen=True)
class Moment:
    """What the robot did, and what it then saw to be true or false."""

    action: Literal | None
    observed: tuple[Literal, ...]
    failed: bool = False
    """It tried the action, and nothing happened."""


@dataclass(frozen=True)
class Diagnosis:
    events: tuple[Literal, ...]
    exceptions: tuple[Literal, ...]
    """The assumed facts that are withdrawn."""


Surprise = tuple[int, Literal]
"""A moment's index, and an observation or its action."""


def diagnose(
    planner: Planner,
    facts: Facts,
    assumed: Collection[Literal],
    history: Sequence[Moment],
    interrupt: Interrupt = never,
) -> Diagnosis | None:
    """`facts`, with `assumed` among them, were believed before the history. None: nothing fits."""
    watch, statics = planner.watch(interrupt), planner.domain.statics
    seen = (one for moment in history for one in moment.observed if not one.negated)
    facts = {*facts, *(one for one in seen if one.name in statics)}
    scene, surprises = planner.scene(facts), list(_surprises(planner, facts, history, watch))
    acted_on = [one for moment in history if moment.action for one in moment.action.args]
    around = planner.zoom((), scene)
    reach = [planner.zoom(s.args, scene) - around | set(s.args) for _, s in surprises]
    events: list[Atom] = []
    exceptions: list[Atom] = []
    for members, objects in _groups(reach):
        zoom = planner.zoom((*objects, *acted_on), scene)
        others = {surprise for index, surprise in enumerate(surprises) if index not in members}
        program, known = Program(planner.encoding, "--opt-strategy=usc"), scene.among(zoom)
        doubted = known.intersection(map(atom_of, assumed))
        program.load(
            known - doubted,
            *_defaults(program, doubted),
            *_history(program, planner.encoding, history, zoom, others),
        )
        steps = range(1, _SPAN * len(history) + 1)
        program.ground(*((part, t) for t in steps for part in ("step", "state")), ("check", None))
        if not (answers := program.solve(watch=watch)):
            return None
        events += [event for event in answers[0].steps if event not in events]
        exceptions += sorted(answers[0].fluents.difference(exceptions))
    return Diagnosis(tuple(map(literal_of, events)), tuple(map(literal_of, exceptions)))


def _surprises(
    planner: Planner, facts: Facts, history: Sequence[Moment], watch: Interrupt
) -> Iterator[Surprise]:
    """Where the history differs from what the robot would expect if nobody else did anything."""
    changing = {*planner.domain.fluents, *planner.domain.defined}
    for index, moment in enumerate(history):
        watch()
        if moment.action:
            if _possible(planner, moment.action, facts) == moment.failed:
                yield index, moment.action
            if not moment.failed:
                facts = planner.predict(moment.action, facts)
        state = planner.state(facts) if moment.observed else set()
        for one in dict.fromkeys(moment.observed):
            if one.name in changing and (
                opposite(one) in state if one.negated else one not in state
            ):
                yield index, one


def _possible(planner: Planner, action: Literal, facts: Facts) -> bool:
    try:
        planner.require_possible(action, facts, str)
    except ObstacleError:
        return False
    return True


def _groups(reach: Sequence[set[str]]) -> list[tuple[set[int], set[str]]]:
    """The surprises that share objects, with those objects."""
    groups: list[tuple[set[int], set[str]]] = []
    for index, objects in enumerate(reach):
        joined = [group for group in groups if group[1] & objects]
        groups = [group for group in groups if group not in joined]
        members = {index}.union(*(group[0] for group in joined))
        groups.append((members, objects.union(*(group[1] for group in joined))))
    return sorted(groups, key=lambda group: min(group[0]))


def _defaults(program: Program, doubted: Set[Atom]) -> Iterator[str]:
    for fact in sorted(doubted):
        exception = f"exception({program.term(fact, '_f_')})"
        yield f"{{ {exception} }}. {program.holds(fact)} :- not {exception}."
    yield "#show F : exception(F). :~ exception(F). [1@5, F]"


def _history(
    program: Program,
    encoding: Encoding,
    history: Sequence[Moment],
    zoom: Set[str],
    ignored: Set[Surprise],
) -> Iterator[str]:
    """What happened and what was observed, as facts, and the reality checks on them."""
    domain, checks = encoding.domain, []
    yield f"final({_SPAN * len(history)})."
    for index, moment in enumerate(history):
        acts, ends = _SPAN * index + 2, _SPAN * (index + 1)
        yield f"open({ends - 1}; {ends})."
        if moment.action:
            action = program.term(atom_of(moment.action))
            yield f"open({acts - 1}). {'tried' if moment.failed else 'do'}({action}, {acts})."
            if (index, moment.action) not in ignored:
                checks.append(f":- {'not ' if moment.failed else ''}impossible({acts}).")
        for one in moment.observed:
            changes = one.name in domain.fluents or one.name in domain.defined
            if changes and zoom >= set(one.args) and (index, one) not in ignored:
                holds = program.holds(atom_of(one), ends)
                checks.append(f":- {holds}." if one.negated else f":- not {holds}.")
                if not one.negated:
                    yield f"seen({program.term(atom_of(one))})."
    done = dict.fromkeys(moment.action.name for moment in history if moment.action)
    yield from _laws(encoding, [domain.actions[name] for name in done])
    yield from ("#program check.", *checks)


def _laws(encoding: Encoding, actions: Sequence[Action]) -> Iterator[str]:
    domain = encoding.domain
    for index, event in enumerate(domain.events.values()):
        yield rule(f"event({encoding.term(event.head)}, {index})", encoding.parameters(event))
    yield from ("#program state(t).", *map(encoding.law, domain.constraints))
    yield from ("#program step(t).", _RULES, *encoding.inertia(domain.fluents))
    for action in (*actions, *domain.events.values()):
        yield from (encoding.law(law, action) for law in action.causes)
        yield from (encoding.broken(action, index) for index in range(len(action.impossible)))
    for action in actions:
        tried = f"tried({encoding.term(action.head)}, t)"
        for obstacle in action.impossible:
            yield rule("impossible(t)", [tried, *encoding.body(obstacle.body, "t-1", action.head)])
    for event in domain.events.values():
        for law in (law for law in event.causes if not law.head.negated and not law.body):
            unseen = [encoding.done(event), "open(t)", f"not seen({encoding.term(law.head)})"]
            unseen += encoding.typed(law.head, event.head.args)
            yield rule(f"invented({encoding.term(event.head)}, t)", unseen)
