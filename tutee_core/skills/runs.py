"""Runs of steps that recur with no words of their own, such as what a user always asks in turn."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from tutee_core.routines import GAP_NAMES, Method, Routine, do
from tutee_core.skills.generalising import REPEATED
from tutee_core.skills.labels import Label, Relabelled, call

LONG, LONGEST, MOST_GAPS = 3, 8, 2


@dataclass(frozen=True)
class _Use:
    story: int
    start: int
    labels: tuple[Label, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for label in self.labels for name in label.names))


def find_runs(
    stories: Sequence[Relabelled], taken: Collection[str]
) -> tuple[list[Routine], list[Relabelled]]:
    """The run that saves most steps becomes a skill, and so on. `taken` are headings in use."""
    routines, told = list[Routine](), list(stories)
    while uses := _best(told):
        gaps, first = _gaps(uses), uses[0]
        phrases = {name: gaps.get(at, f"the {name}") for at, name in enumerate(first.names)}
        steps = (do(one.words.format(*map(phrases.get, one.names))) for one in first.labels)
        used = {*taken, *(routine.heading for routine in routines)}
        heading = next(one for one in _headings(first, gaps) if one not in used)
        routines.append(Routine(heading, (Method(tuple(steps)),)))
        for use in reversed(uses):
            commands = tuple(command for label in use.labels for command in label.commands)
            label = call(heading, {gap: use.names[at] for at, gap in gaps.items()}, commands)
            labels = list(told[use.story].labels)
            labels[use.start : use.start + len(use.labels)] = [label]
            told[use.story] = replace(told[use.story], labels=tuple(labels))
    return routines, told


def _best(stories: Sequence[Relabelled]) -> list[_Use] | None:
    worthy = sorted(filter(_is_worth_a_name, _candidates(stories)), key=_saving, reverse=True)
    return next((uses for uses in worthy if _is_no_accident(uses, stories)), None)


def _candidates(stories: Sequence[Relabelled]) -> Iterator[list[_Use]]:
    """Runs that are alike, those of them that share a thing, and long ones that are the same."""
    alike = defaultdict(list)
    for use in _windows(stories):
        names = use.names
        alike[tuple((one.sense, *map(names.index, one.names)) for one in use.labels)].append(use)
    for uses in (uses for uses in alike.values() if len(uses) >= REPEATED):
        yield _apart(uses)
        for (at, name), times in Counter(p for use in uses for p in enumerate(use.names)).items():
            if len(uses) / 2 < times < len(uses):
                yield _apart([use for use in uses if use.names[at] == name])
        for names, times in Counter(use.names for use in uses).items():
            if times >= REPEATED and len(uses[0].labels) >= LONG:
                yield _apart([use for use in uses if use.names == names])


def _windows(stories: Sequence[Relabelled]) -> Iterator[_Use]:
    for number, story in enumerate(stories):
        for start in range(len(story.labels)):
            for end in range(start + 2, min(start + LONGEST, len(story.labels)) + 1):
                labels = story.labels[start:end]
                if len({label.text for label in labels if label.sense}) == len(labels):
                    yield _Use(number, start, labels)


def _apart(uses: Sequence[_Use]) -> list[_Use]:
    kept = list(uses[:1])
    for use in uses[1:]:
        if use.story != kept[-1].story or use.start >= kept[-1].start + len(use.labels):
            kept.append(use)
    return kept


def _gaps(uses: Sequence[_Use]) -> dict[int, str]:
    """By their places among a use's things."""
    columns = enumerate(zip(*(use.names for use in uses), strict=True))
    varied = [at for at, names in columns if len(set(names)) > 1]
    return {at: f"{{{gap}}}" for at, gap in zip(varied, GAP_NAMES, strict=False)}


def _is_worth_a_name(uses: list[_Use]) -> bool:
    """It must spare the user something, and be about one thing rather than several in turn."""
    gaps, first = _gaps(uses), uses[0]
    varied = [first.names[at] for at in gaps]
    about = [label.names for label in first.labels if not set(varied).isdisjoint(label.names)]
    spares = len(first.labels) >= LONG or len(gaps) < len(first.names)
    is_whole = len(gaps) <= MOST_GAPS and all(varied[0] in names for names in about)
    return len(uses) >= REPEATED and spares and is_whole


def _is_no_accident(uses: list[_Use], stories: Sequence[Relabelled]) -> bool:
    """A long history repeats something by chance. So one step must mostly come in this run."""
    varied = {uses[0].names[at] for at in _gaps(uses)}

    def times(step: Label) -> int:
        return sum(
            label.sense == step.sense
            and all(a == b or a in varied for a, b in zip(step.names, label.names, strict=False))
            for story in stories
            for label in story.labels
        )

    return any(times(step) < 2 * len(uses) for step in uses[0].labels)


def _saving(uses: list[_Use]) -> tuple[int, int]:
    return (len(uses) - 1) * (len(uses[0].labels) - 1), len(uses[0].labels)


def _headings(use: _Use, gaps: dict[int, str]) -> Iterator[str]:
    """After the last thing that is always the same, or else after a verb."""
    constants = [name.split()[-1] for at, name in enumerate(use.names) if at not in gaps]
    titles = [*reversed(constants), *(label.words.split()[0] for label in use.labels)]
    ending = "".join(f" {w} {gap}" for w, gap in zip(("for", "with"), gaps.values(), strict=False))
    for title in chain(titles, (f"{titles[0]} {number}" for number in count(2))):
        yield f"do the {title} routine{ending}"
