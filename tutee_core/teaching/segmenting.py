"""From a line to steps, in the order to do them, with its conditions and loops."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from tutee_core.language import chunks, lexicon, wordnet
from tutee_core.language.chunks import Tokens, joined, opened
from tutee_core.language.directives import counted
from tutee_core.language.intents import Frame
from tutee_core.language.phrases import UnreadableError, bounded
from tutee_core.language.sentences import MAX_FRAMES, STATEMENTS
from tutee_core.language.verbal import gist, sentence_for
from tutee_core.routines import Step, do, walk
from tutee_core.tasks import Kind
from tutee_core.teaching import conditions, rewording
from tutee_core.teaching.reading import Reading, Sort, in_steps, without_courtesies

_IF = re.compile(r"(if|in case|when|whenever|unless|once|as soon as) ")
_UNTIL = re.compile(r"(until|till|while|as long as) ")
_WAIT = re.compile(r"wait (until|till|for) ")
_TIME = re.compile(
    r"(?:wait|pause) (?:for )?(?:about |another )?(?P<number>half a|a couple of|a few|\S+) "
    r"(?:more )?(?P<unit>s|sec|second|min|minute)s?(?= |$)"
)
_VAGUE_NUMBERS = {"a": 1, "an": 1, "half a": 0.5, "a couple of": 2, "a few": 3}
_FOR_EACH = re.compile(r"(for|with) (each of|each|every|all) ")
_OTHERWISE = re.compile(
    r"(or otherwise|or else|otherwise|else|if not|if (there|it) (is|are) not(?= ,))\b( ,)?"
)
_ALWAYS = re.compile(
    r"(, )?(and )?(\.|finally|lastly|after that|either way|in any case|afterwards)"
)
_KEEP = re.compile(r"(keep( on)?|go on|continue( to)?|carry on|repeatedly) ")
_AGAIN = re.compile(r"(repeat|do|keep doing|keep going|continue)( (that|this|it|those steps))?")
_TIMES = re.compile(r" (twice|thrice|\w+ times)$")
_MEANWHILE = re.compile(
    r"while (?P<subject>it|they|the \w+( \w+)?) (is|are) (still )?"
    r"((turned |switched |powered )?on|plugged in|running|lit|burning|hot|in use)"
    r"(?=$| [,.]| and| then| to )"
)
"""After a command, this says when it is to be done once."""
_PRONOUNS = ("it", "they")
_READY = ("ready", "done", "cooked", "finished")


class Segmenter:
    """Raises `UnreadableError`. Steps that are themselves unreadable are left as they were said."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    def steps(self, line: str, before: Sequence[Step] = ()) -> list[Step]:
        """`before` is what "repeat that" would be about."""
        said = rewording.plainer(chunks.tokens(line))
        with bounded():
            steps, rest = self._sequence(said, before, nested=False)
        if opened(rest):
            raise UnreadableError(f'I could not follow "{joined(opened(rest))[:60]}"')
        if len(steps) > MAX_FRAMES:
            raise UnreadableError(
                f"that is more than the {MAX_FRAMES} steps that I take in one line"
            )
        return steps

    def readable(self, line: str, before: Sequence[Step] = ()) -> list[Step]:
        """At least one step, and none that could not even be a task's name."""
        if not (steps := self.steps(line, before)):
            raise UnreadableError("I did not hear what to do")
        for step in (one for one in walk(steps) if one.kind == Kind.GOAL):
            if self._reading.sort(step.words) == Sort.UNREADABLE:
                raise UnreadableError(f'I could not follow "{step.words[:60]}"')
        return steps

    def is_condition(self, words: str) -> bool:
        return bool(conditions.read(words, self._reading.phrases))

    def _sequence(
        self, said: Tokens, before: Sequence[Step], nested: bool
    ) -> tuple[list[Step], Tokens]:
        """A nested one ends at an "otherwise", a further "if", or a word such as "finally"."""
        steps: list[Step] = []
        while rest := opened(said):
            line = " ".join(rest)
            over = _IF.match(line) or _ALWAYS.match(" ".join(said))
            if _OTHERWISE.match(line) or (nested and steps and over):
                break
            found, said = self._item(rest, said, steps or before)
            steps += found
        return steps, said

    def _item(
        self, rest: Tokens, said: Tokens, before: Sequence[Step]
    ) -> tuple[list[Step], Tokens]:
        line = " ".join(rest)
        if (found := _TIME.match(line)) and (passed := _passed(found)):
            return [Step(Kind.WAIT, passed)], line[found.end() :].split()
        if found := _WAIT.match(line):
            end = chunks.clause_end(rest)
            awaited = joined(chunks.closed(rest[2:end]))
            return [Step(Kind.WAIT, self._awaited(awaited, found[1] == "for"))], rest[end:]
        if found := _FOR_EACH.match(line):
            return self._for_each(line[found.end() :].split())
        if (found := _IF.match(line) or _UNTIL.match(line)) and (
            parts := self._leading(line[found.end() :].split())
        ):
            word, (condition, after) = found[1], parts
            if word in ("once", "as soon as") or (word == "when" and condition.endswith(_READY)):
                return [Step(Kind.WAIT, condition)], after
            if chunks.command(after[: chunks.clause_end(after)]) == ["wait"] and word in (
                "until",
                "till",
            ):
                return [Step(Kind.WAIT, condition)], after[chunks.clause_end(after) :]
            body, after = self._sequence(after, (), nested=True)
            return self._around(word, condition, body, after)
        if found and found[1] in ("if", "unless", "until") and self._is_no_command(rest):
            raise _no_condition(line[found.end() :])
        return self._plain(said, before)

    def _plain(self, said: Tokens, before: Sequence[Step]) -> tuple[list[Step], Tokens]:
        """Clauses up to the next condition or loop, which may be about the last of them."""
        end = 0
        while opened(said[end:]) and not (end and self._is_structure(said[end:])):
            start, end = end, end + chunks.clause_end(said[end:])
            stop = end + 1 + (said[end : end + 1] == [","])
            for at in range(start + 1, min(stop, len(said))):
                line = " ".join(said[at:])
                if not (found := _IF.match(line) or _UNTIL.match(line)) or found[1] == "once":
                    continue
                if done := self._trailing(found, said[:start], said[start:at], before, at >= end):
                    return done
            if said[end : end + 1] == ["."] and not opened(said[end:]):
                break
            if _ALWAYS.match(" ".join(said[end:])):
                break
        return self._clauses(said[:end]), said[end:]

    def _is_structure(self, said: Tokens) -> bool:
        line = " ".join(opened(said))
        openers = (_IF, _UNTIL, _WAIT, _TIME, _FOR_EACH, _OTHERWISE, _KEEP)
        return any(one.match(line) for one in openers)

    def _trailing(
        self,
        found: re.Match[str],
        earlier: Tokens,
        last: Tokens,
        before: Sequence[Step],
        apart: bool,
    ) -> tuple[list[Step], Tokens] | None:
        """`apart` is whether a comma parts the condition from its clause."""
        after, word = found.string[found.end() :].split(), found[1]
        loops = found.re is _UNTIL
        if (apart and self._leading(after) and not loops) or _OTHERWISE.match(found.string):
            return None
        opening = " ".join(chunks.command([*earlier, *last]))
        if loops and (keep := _KEEP.match(opening)) and not _AGAIN.fullmatch(opening):
            steps, body = list[Step](), self._clauses(opening[keep.end() :].split())
        elif loops and _AGAIN.fullmatch(" ".join(chunks.command(last))):
            steps, body = [], self._clauses(earlier) or list(before)
        elif (meanwhile := _MEANWHILE.match(found.string)) and meanwhile["subject"] in _PRONOUNS:
            return None  # It only describes the thing.
        else:
            steps, body = self._clauses(earlier), self._clauses(last)
            word = "if" if meanwhile else word
        end = chunks.clause_end(after)
        condition = rewording.spelt_out(joined(chunks.closed(after[:end])), body)
        if not self.is_condition(condition):
            if self._is_no_command([*earlier, *last, *found.string.split()]):
                raise _no_condition(condition)
            return None
        if word in ("as soon as", "when") and condition.endswith(_READY):
            return [*steps, Step(Kind.WAIT, condition), *body], after[end:]
        found_steps, rest = self._around(word, condition, body, after[end:])
        return [*steps, *found_steps], rest

    def _around(
        self, word: str, condition: str, body: list[Step], rest: Tokens
    ) -> tuple[list[Step], Tokens]:
        if not body:
            raise UnreadableError(f"I did not hear what to do {word} {condition}")
        if word in ("if", "while", "as long as"):
            body = rewording.about_those(condition, body, loops=word != "if")
        if word in ("unless", "while", "as long as"):
            condition = conditions.opposite(condition)
        if _UNTIL.match(f"{word} "):
            loop = rewording.over_all(condition, body)
            return [loop or Step(Kind.UNTIL, condition, steps=tuple(body))], rest
        line, otherwise = " ".join(opened(rest)), list[Step]()
        if found := _OTHERWISE.match(line):
            other = opened(line[found.end() :].split())
            if other[:1] and other[0] in ("in", "on", "into", "onto", "next", "to", "beside"):
                other = [*_up_to_the_place(body[-1].words), *other]
            otherwise, rest = self._sequence(other, (), nested=True)
        elif _IF.match(line) and re.search(r"\b(otherwise|else)\b", line):
            otherwise, rest = self._item(opened(rest), rest, ())
        return [Step(Kind.IF, condition, "", tuple(body), tuple(otherwise))], rest

    def _leading(self, said: Tokens) -> tuple[str, Tokens] | None:
        """A condition, and the words after it."""
        for at in range(2, len(said)):
            rest = said[at:]
            parts = rest[0] in (",", "then") or said[at - 1] not in chunks.DETERMINERS | {"you"}
            goes_on = chunks.starts_clause(rest) or (rest[0] == "," and self._is_structure(rest))
            if parts and goes_on and self.is_condition(condition := joined(said[:at])):
                return condition, rest
        return None

    def _for_each(self, said: Tokens) -> tuple[list[Step], Tokens]:
        for at in (at for at in range(1, len(said)) if chunks.starts_clause(said[at:])):
            if named := self._reading.phrases(
                things := f"every {joined(said[:at])}".replace("every the", "all the")
            ):
                body, rest = self._sequence(said[at:], (), nested=True)
                one = re.compile(rf"\b(the|that) {re.escape(named[0].noun or 'one')}\b")
                steps = tuple(replace(step, words=one.sub("it", step.words)) for step in body)
                return [Step(Kind.FOR_EACH, things, rewording.EACH, steps)], rest
        raise UnreadableError("I did not hear which things, or what to do with each")

    def _awaited(self, words: str, of_a_thing: bool) -> str:
        if of_a_thing:
            words = re.sub(r" to (cook|finish|finish cooking)$", "", words).replace(
                " to be ", " is "
            )
            if self._reading.phrases(words) and not self.is_condition(words):
                words = (
                    f"{words} is ready" if words.startswith(("the ", "it")) else f"there is {words}"
                )
        if not (self.is_condition(words) or conditions.duration(words)):
            raise _no_condition(words)
        return words

    def _is_no_command(self, said: Tokens) -> bool:
        return self._reading.sort(joined(said)) != Sort.BUILT_IN

    def _clauses(self, said: Tokens) -> list[Step]:
        parts = [
            self._without_purpose(part)
            for clause in chunks.clauses(said)
            for part in _in_order(clause)
        ]
        taught = any(self._reading.sort(part) in (Sort.LEARNED, Sort.UNKNOWN) for part in parts)
        # A guess at the whole may run one clause into the next, or pass over it.
        apart = len(parts) > 1 and all(chunks.noun_phrases(chunks.tokens(one)) for one in parts)
        apart = apart and self._reading.meaning(joined(said)).doubtful
        if parts and not (taught or apart) and self._reading.is_planned(joined(said)):
            return self._plainly(joined(said))
        steps: list[Step] = []
        for part in parts:
            times = _TIMES.search(words := joined(chunks.command(chunks.tokens(part))))
            if self._reading.sort(words) == Sort.BUILT_IN:
                steps += self._plainly(words)
            elif times and 0 < (count := counted(times[1]) or 0) <= MAX_FRAMES:
                steps += [self._called(words[: times.start()])] * count
            elif words:
                steps.append(self._called(words))
        return steps

    def _without_purpose(self, said: Tokens) -> str:
        """As in "press space to pick it up", where the rest is only the reason."""
        words = joined(said)
        if self._reading.call(words) or (
            self._reading.is_planned(words) and not self._reading.meaning(words).doubtful
        ):
            return words
        for at in (
            at
            for at, word in enumerate(said)
            if word == "to" and chunks.starts_clause(said[at + 1 :])
        ):
            if self._reading.sort(deed := joined(said[:at]).removesuffix(" in order")) in (
                Sort.LEARNED,
                Sort.BUILT_IN,
            ):
                return deed
        return words

    def _called(self, words: str) -> Step:
        call = self._reading.call(words)
        return do(call.words if call else words)

    def _plainly(self, words: str) -> list[Step]:
        """In the robot's own words, a step each, provided that they read back the same."""
        if self._reading.is_planned(plain := without_courtesies(words)):
            words = plain
        meaning = self._reading.meaning(words)
        own = [do(joined(chunks.command(chunks.tokens(words))))]
        if meaning.doubtful or _hang_together(meaning.frames):
            return (
                own
                if gist(self._reading.meaning(own[0].words).frames) == gist(meaning.frames)
                else [do(words)]
            )
        steps = []
        for readings in in_steps(meaning.frames):
            readings = [
                replace(f, verb="put") if f.verb == "release" and f.goal else f
                for f in _unambiguous(readings)
            ]
            sentence = sentence_for(readings)
            again = self._reading.meaning(sentence)
            if (
                again.doubtful
                or gist(again.frames) != gist(readings)
                or self._reading.call(sentence)
            ):
                return own if self._reading.sort(own[0].words) == Sort.BUILT_IN else [do(words)]
            steps.append(do(sentence))
        return steps


def _passed(time: re.Match[str]) -> str:
    """As a condition. Empty if it has no number."""
    number = _VAGUE_NUMBERS.get(time["number"]) or lexicon.number(time["number"]) or 0
    seconds = number * (60 if time["unit"].startswith("m") else 1)
    return f"{seconds:g} {'second has' if seconds == 1 else 'seconds have'} passed" * bool(seconds)


def _unambiguous(readings: list[Frame]) -> list[Frame]:
    """ "Everything that is on the desk" reads the same when the desk has become a gap."""
    first = readings[0]
    if len(readings) == 1 or len(first.themes) != 1 or not (anchor := first.themes[0].anchor):
        return readings
    theme, link = first.themes[0], f" {first.themes[0].relation} {anchor.text}"
    if link not in theme.text or not (
        theme.determiner == "all" or wordnet.is_a(anchor.noun, "furniture")
    ):
        return readings
    return [
        replace(first, themes=(replace(theme, text=theme.text.replace(link, f" that is{link}")),))
    ]


def _hang_together(frames: Sequence[Frame]) -> bool:
    """As the storeys of a tower do, and a clause with one that only forbids or describes."""
    bases = {
        frame.goal.adjectives or frame.goal.noun
        for frame in frames
        if frame.goal and frame.relation == "on"
    }
    moved = {t.adjectives or t.noun for frame in frames[1:] if frame.goal for t in frame.themes}
    return bool(bases & moved - {""}) or any(f.negated or f.verb in STATEMENTS for f in frames)


def _in_order(clause: Tokens) -> list[Tokens]:
    """Its parts, after a "before" or an "after" within it has had its say."""
    for at, word in enumerate(clause):
        parts = [clause[:at], clause[at + 1 :]]
        if word in ("before", "after") and all(map(chunks.starts_clause, parts)):
            return parts if word == "before" else parts[::-1]
    return [clause]


def _up_to_the_place(words: str) -> Tokens:
    """The start of a command, for the "on the plate" that follows an "otherwise"."""
    spans = chunks.noun_phrases(said := chunks.tokens(words))
    return said[: spans[0][1]] if spans else []


def _no_condition(words: str) -> UnreadableError:
    return UnreadableError(f'I cannot tell how to check "{words[:60]}"')
