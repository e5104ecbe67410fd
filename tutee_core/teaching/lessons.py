"""A task that is being taught: its name, which of its things are parameters, and its steps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from tutee_core.language import chunks, wordnet
from tutee_core.language.chunks import GENERIC, PRONOUNS, Tokens, joined
from tutee_core.language.intents import Phrase
from tutee_core.messages import Belief
from tutee_core.routines import GAP, GAP_NAMES, Step, gaps, rewritten, walk
from tutee_core.tasks import Kind
from tutee_core.teaching.pronouns import Topic, resolved
from tutee_core.teaching.reading import Reading
from tutee_core.teaching.running import Argument, Run, Scope, spoken

Candidates = Callable[[Phrase], tuple[str, ...]]
"""The ids of the known things that fit."""
_LIGHT = frozenset("make do have set lay prepare fix brew call".split())
"""With these verbs the object says what the task is, as in "make tea" and "make the bed"."""
_IDIOMATIC = frozenset("table time day way mess rest".split())
_ON_THE_WAY = frozenset("go open close switch".split())
_ANY = ("things", "a thing", "an object", "an item")
_VAGUE = ("the thing", "the object", "the item", "that thing", "that object", "the things")


@dataclass
class Lesson:
    heading: str
    """With a gap for all that may turn out to be a parameter. Empty if it has no name yet."""
    scope: Scope = field(default_factory=dict)
    kept: set[str] = field(default_factory=set)
    """Gaps that stay even if no step has them, as the thing in the hand may."""
    steps: list[Step] = field(default_factory=list)
    mentioned: set[str] = field(default_factory=set)
    """The gaps that the user has spoken of, so that no other thing is an example of them."""
    topic: Topic = field(default_factory=Topic)
    when: str = ""
    moves: bool = True
    """Whether each step is done as it is taught."""
    interrupted: Run | None = None
    """The line that asked for the task, which goes on afterwards."""
    watched: list[Belief] = field(default_factory=list)
    """While a person shows the task: the first look, and each that showed a change."""

    @property
    def name(self) -> str:
        return spoken(self.heading, self.scope)

    def generalised(self, steps: Sequence[Step], reading: Reading, fit: Candidates) -> list[Step]:
        """With a gap for each mention of one of the task's own things."""
        found, self.topic = resolved(steps, self.topic)
        self.mentioned |= {gap for step in walk(found) for gap in gaps(step.words)}
        general = rewritten(found, lambda step: self._general(step, reading, fit))
        self.mentioned |= {gap for step in walk(general) for gap in gaps(step.words)}
        thing = (
            self._general(Step(Kind.IF, self.topic.thing), reading, fit) if self.topic.thing else ""
        )
        self.topic = replace(self.topic, thing=thing)
        return list(general)

    def lacks_an_example(self, steps: Sequence[Step]) -> bool:
        """Whether they are about "something", so that there is nothing to do them to."""
        used = {gap for step in walk(steps) for gap in gaps(step.words)}
        return any(is_generic(self.scope[gap]) for gap in used & self.scope.keys())

    def final_heading(self) -> str:
        """What no step makes use of is part of the name."""
        used = {gap for step in walk(self.steps) for gap in gaps(step.words)}
        used |= self.kept | set(gaps(self.when)) | set(gaps(self.heading)).difference(self.scope)
        return GAP.sub(
            lambda gap: gap[0] if gap[1] in used else self.scope[gap[1]].words, self.heading
        )

    def with_constants(self, fixed: Sequence[str]) -> Lesson:
        scope = {gap: self.scope[gap] for gap in fixed}

        def filled(words: str) -> str:
            return GAP.sub(lambda gap: scope[gap[1]].words if gap[1] in scope else gap[0], words)

        steps = rewritten(self.steps, lambda step: filled(step.words))
        return replace(
            self, heading=filled(self.heading), steps=list(steps), when=filled(self.when)
        )

    def _general(self, step: Step, reading: Reading, fit: Candidates) -> str:
        if step.kind == Kind.ACTION:
            return step.words
        said = chunks.tokens(step.words)
        heading = chunks.tokens(self.heading)
        words = {
            w[1:-1]
            for at, w in enumerate(heading)
            if chunks.is_gap(w) and chunks.is_word_gap(heading, at)
        }
        spans, handles = _mentions(said, step.kind == Kind.GOAL), said[0] not in _ON_THE_WAY
        for gap in (gap for gap in self.scope if gap not in words and f"{{{gap}}}" not in said):
            for start, end in spans:
                if self._is(
                    said[start:end], gap, reading, fit, first=handles and (start, end) == spans[0]
                ):
                    said[start:end] = [f"{{{gap}}}"]
                    spans = _mentions(said, step.kind == Kind.GOAL)
                    break
        for gap, argument in self.scope.items():
            said = _with_word_gap(said, argument.bare, gap, anywhere=gap in words)
        return joined(said)

    def _is(
        self, mention: Tokens, gap: str, reading: Reading, fit: Candidates, first: bool
    ) -> bool:
        argument, text = self.scope[gap], joined(mention)
        if text == argument.words or (text in _VAGUE and len(self.scope) == 1):
            return True
        named = reading.phrases(text) if "{" not in text else ()
        if len(named) != 1 or len(argument.phrases) != 1:
            return False
        said, own = named[0], argument.phrases[0]
        if not said.noun and len(mention) == 2 and not reading.is_colour(mention[1]):
            return False  # "The usual" is no thing, though "the red" may be.
        used = gap in self.mentioned
        if is_generic(argument):
            if (
                example := self.moves
                and first
                and not used
                and bool(said.noun)
                and said.determiner != "all"
            ):
                self.scope[gap] = Argument(named, text)
            return example
        plural = said.determiner == "all" and own.determiner != "all"
        if said.determiner not in ("the", "all", own.determiner) or (
            plural and mention[0] != "the"
        ):
            return False
        rivals = [
            one
            for other, one in self.scope.items()
            if other != gap and _covers(said, one.phrases[:1])
        ]
        if (
            _covers(said, [own])
            and not rivals
            and not (plural and said.noun in {p.noun for p in named} and len(fit(said)) > 1)
        ):
            return True
        if not self.moves or len(ids := fit(said)) != 1 or argument.is_several:
            return False
        if same := ids == argument.ids or (not argument.ids and first and ids[0] in fit(own)):
            argument.ids = ids
        return same


def is_generic(argument: Argument) -> bool:
    return not GENERIC.isdisjoint(argument.words.split()[:1]) or argument.words in _ANY


def begin(command: str, reading: Reading, argument: Callable[[str], Argument]) -> Lesson:
    """`argument` makes one of a noun phrase, which may be a gap of the task that asked."""
    said, scope, kept = chunks.command(chunks.tokens(command)), Scope(), set[str]()
    names = iter(GAP_NAMES)
    if said[:1] == ["make"] and said[1:2] in (["me"], ["us"]):
        del said[1]
    for start, end in (spans := _parameters(said, reading)):
        words = joined(said[start:end])
        filler = argument(words)
        gap = next(names) + "s" * (filler.is_several or words == "things")
        scope[gap] = filler
        kept |= {gap} if "{" in words or words in PRONOUNS or is_generic(filler) else set()
    for gap, (start, end) in reversed(list(zip(scope, spans, strict=True))):
        said[start:end] = [f"{{{gap}}}"]
    topic = Topic("".join(f"{{{gap}}}" for gap in list(scope)[:1]))
    for start, end in chunks.noun_phrases(said)[:1] if not scope else ():
        if (
            said[start] == "the"
            and said[end - 1] not in _IDIOMATIC
            and reading.is_listed(said[end - 1])
        ):
            topic = Topic(joined(said[start:end]))
    if not scope and len(said) > 2 and all(map(chunks.is_content, said[-2:])):
        scope["kind"], said[-2] = Argument((), said[-2]), "{kind}"
    return Lesson(joined(said), scope, kept, topic=topic)


def _parameters(said: Tokens, reading: Reading) -> list[tuple[int, int]]:
    spans = chunks.noun_phrases(said)
    start = 1 + (len(said) > 2 and said[1] in chunks.PARTICLES)
    end = next((at for at in range(start, len(said)) if not chunks.is_content(said[at])), len(said))
    if end > start and (reading.is_listed(said[end - 1]) or said[end - 1] in ("things", "stuff")):
        spans = [(start, end), *(span for span in spans if span[0] >= end)]
    if spans and said[spans[0][1] : spans[0][1] + 1] in (["that"], ["except"], ["which"]):
        spans = [(spans[0][0], len(said))]

    def varies(start: int, end: int) -> bool:
        words, light = said[start:end], said[0] in _LIGHT and (said[0] != "do" or start < 2)
        if words[-1] in GENERIC | PRONOUNS or words[0] in GENERIC or chunks.is_gap(words[0]):
            return said[0] not in _LIGHT or words[0] != "it"
        named = reading.phrases(joined(words))
        thing = bool(named) and (
            not named[0].noun
            or wordnet.is_concrete(named[0].noun)
            or reading.is_listed(named[0].noun)
        )
        idiom = words[-1] in _IDIOMATIC and (words[-1] != "table" or len(words) < 3)
        return thing and not light and not idiom

    return [span for span in spans if varies(*span)][: len(GAP_NAMES)]


def _mentions(said: Tokens, has_a_verb: bool) -> list[tuple[int, int]]:
    """Noun phrases, and the bare nouns of a terse command."""
    spans = chunks.noun_phrases(said, int(has_a_verb))
    taken = {at for start, end in spans for at in range(start, end)}
    for at in range(int(has_a_verb), len(said) * has_a_verb):
        if at not in taken and chunks.is_content(said[at]):
            end = next(
                (i for i in range(at, len(said)) if not chunks.is_content(said[i])), len(said)
            )
            spans.append((at, end))
            taken |= set(range(at, end))
    return sorted(spans)


def _covers(said: Phrase, own: Sequence[Phrase]) -> bool:
    """Whether a mention says nothing of a thing that the task's own words for it do not."""
    plain = not (said.anchors or said.exceptions or said.ordinal) and bool(
        said.noun or said.adjectives
    )
    return plain and any(
        said.noun in ("", one.noun)
        and set(said.adjectives) <= set(one.adjectives)
        and said.rank in ("", one.rank)
        for one in own
    )


def _with_word_gap(said: Tokens, word: str, gap: str, anywhere: bool) -> list[str]:
    """As in "the onion dispenser"; or, if `anywhere`, in "an onion" too."""
    found = list(said)
    for at in range(1, len(said)):
        modifies = at + 1 < len(said) and chunks.is_content(said[at + 1])
        if wordnet.singular(said[at]) == word or said[at] == word:
            trial = [*found[:at], f"{{{gap}}}", *found[at + 1 :]]
            if anywhere or (modifies and chunks.is_word_gap(trial, at)):
                found = trial
    return found
