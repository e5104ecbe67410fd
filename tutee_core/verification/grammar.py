"""From a step's sentences to its structure. What its phrases mean is left to `steps`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tutee_core.errors import InputError
from tutee_core.language import chunks, lexicon
from tutee_core.routines import Step
from tutee_core.tasks import Kind
from tutee_core.verification.logic import IDLE

END, NOT, BAN = "end", "not , ", "ban"
"""The label after the last step; what negates a whole condition; the name of "do not …"."""
LONGEST, MOST_STEPS = 4000, 500
_IF, _UNTIL = "if|in case|unless", "until|till|while|as long as"
_AFTER = "when|whenever|once|after|as soon as"
_LEADING = re.compile(rf"(?:only )?({_IF}|{_UNTIL}|{_AFTER}|wait(?: until| till| for)?) (.+)")
_TRAILING = re.compile(rf"(.+?)(?: ,)?(?: but)?(?: only)? ({_IF}|{_UNTIL}|{_AFTER}|before) (.+)")
_ELSE = re.compile(r"(?:^| )(?:, )?(?:(?:or |and )?(?:else|otherwise)|if not(?= ,))(?: ,)? ")
_JUMP = re.compile(
    r"(?:(?:go|jump|return|skip|proceed|continue|move|loop|start over|start again|repeat)"
    r"(?: back| on| ahead)? (?:to|at|from|with)|goto) step (?:number )?(\w+)"
)
_REPEAT = re.compile(r"repeat steps? (\w+)(?: (?:to |through |and )?(\w+))?")
_STOP = re.compile(r"stop|finish|end|(are )?done|end the task")
_GO_ON = re.compile(
    r"(go on|carry on|continue|proceed|move on|skip( it| this step)?|go to the next step)"
)
_NOTHING = re.compile(r"do nothing|wait")
_BANNED = re.compile(r"(?:do not|not|never|no) (.+)")
_NUMBERED = re.compile(r"\s*(?:[-*•]\s+|(?:step\s*)?(\d+)\s*[.):](?!\d)\s*)", re.IGNORECASE)
_KEYWORD = re.compile(rf"\b({_IF}|{_UNTIL}|{_AFTER}|and|or|no|not|else|step)\b", re.IGNORECASE)
_NEVER_BEFORE_A_VERB = chunks.DETERMINERS | set("to is are you and or no not of".split())


def listed(text: str) -> list[str]:
    """A line each, or if they have numbers or bullets, from one of those to the next."""
    lines = [line for line in text.splitlines() if line.strip()]
    marked, items = any(map(_NUMBERED.match, lines)), list[str]()
    for line in lines:
        if _NUMBERED.match(line) or not marked:
            items.append(line.strip())
        elif items:
            items[-1] += f" {line.strip()}"
        elif not line.rstrip().endswith(":"):
            raise InputError(f'"{line.strip():.40}" stands before the first step')
    return items


def unnumbered(text: str) -> tuple[int | None, str]:
    found = _NUMBERED.match(text)
    return (int(found[1]) if found and found[1] else None), text[found.end() if found else 0 :]


def renumbered(text: str, by: int) -> str:
    """With its references to steps moved on."""

    def moved(found: re.Match[str]) -> str:
        return re.sub(
            r"\w+",
            lambda word: (
                word[0] if (n := lexicon.number(word[0].lower())) is None else str(int(n) + by)
            ),
            found[0],
        )

    span = r"(?<=repeat )steps? \w+(\s*(to|through|and|-)\s*\w+)?"
    return re.sub(rf"{span}|\bstep\W+(number\W+)?\w+", moved, text, flags=re.IGNORECASE)


class Grammar:
    """`is_action` says whether words name an action that is known already."""

    def __init__(self, is_action: Callable[[str], bool]) -> None:
        self._is_action, self._number = is_action, 0

    def read(self, text: str, number: int) -> list[Step]:
        """An `ACTION` has a verb phrase, a `GO_TO` a label, and a `CALL` actions to choose from."""
        if len(text) > LONGEST:
            raise InputError(f"a step may have {LONGEST} characters")
        if any(map(_KEYWORD.search, re.findall(r"\([^()]*\)", text))):
            raise InputError("words in brackets are left out, so say that without them")
        text = re.sub(
            r"(?<![{\w])[a-z]\w*_\w+", r"{\g<0>}", re.sub(r"\([^()]*\)", "", text.lower())
        )
        self._number, steps = number, list[Step]()
        try:
            for sentence in " ".join(chunks.tokens(text)).split(" . "):
                steps = self._sentence(sentence, steps)
        except RecursionError:
            raise InputError("it has too many clauses") from None
        if not text.strip(" .") or not chunks.tokens(text):
            raise InputError("it is empty")
        return steps

    def _sentence(self, line: str, before: list[Step]) -> list[Step]:
        if not (found := _ELSE.search(line)):
            return [*before, *self._clauses(line)]
        steps = [*before, *self._clauses(line[: found.start()])]
        if not steps or steps[-1].kind != Kind.IF:
            raise InputError(f'"{found[0].strip(", ")}" needs an "if" before it, in the same step')
        otherwise = self._sentence(line[found.end() :], []) or [Step(Kind.SEQUENCE, "")]
        return [*steps[:-1], _completed(steps[-1], tuple(otherwise))]

    def _clauses(self, line: str) -> list[Step]:
        if not (line := _opened(line)):
            return []
        if found := _LEADING.fullmatch(line):
            word, (condition, body) = found[1], self._parted(found[2], found[1][:4] != "wait")
            body, *more = re.split(r" (?:, (?:and |but )?|and |but )(?=if )", body, maxsplit=1)
            if not body and word[:4] != "wait":
                raise InputError(f'it does not say what to do {word} "{condition}"')
            return [*_around(word, condition, self._clauses(body)), *self._clauses("".join(more))]
        for head, rest in self._cuts(line):
            return [*self._clauses(head), *self._clauses(rest)]
        if found := _TRAILING.fullmatch(line):
            first = self._clauses(re.sub(r"^(keep( on)?|repeatedly) ", "", found[1]))
            if found[2] == "before":
                banned = [one.name for one in first] == [BAN]
                return (
                    _around("until", found[3], first)
                    if banned
                    else [*first, *self._clauses(found[3])]
                )
            return _around(found[2], found[3], first)
        return self._simple(line)

    def _simple(self, line: str) -> list[Step]:
        if found := _JUMP.fullmatch(line):
            return [Step(Kind.GO_TO, "", _label(found[1]))]
        if found := _REPEAT.fullmatch(line):
            if int(_label(found[2] or found[1])) not in (self._number - 1, self._number):
                raise InputError('only the steps just before it can be repeated; use "go to step"')
            return [Step(Kind.GO_TO, "", _label(found[1]))]
        if _NOTHING.fullmatch(line):
            return [Step(Kind.ACTION, f"{{{IDLE}}}")]
        if found := _BANNED.fullmatch(line):
            return [Step(Kind.ACTION, found[1], BAN)]
        flow = (ends := _STOP.fullmatch(line)) or _GO_ON.fullmatch(line)
        if flow and not self._is_action(f"{{{line.replace(' ', '_')}}}"):
            return [Step(Kind.GO_TO, "", END) if ends else Step(Kind.SEQUENCE, "")]
        first, *others = re.split(r" (?:, )?or ", line.removeprefix("either "))
        if others and all(map(self._begins, others)):
            ways = tuple(Step(Kind.ACTION, one) for one in (first, *others))
            return [Step(Kind.CALL, "", steps=ways)]
        if re.search(r"\b(not|never|without|steps? \d+)\b", line):
            raise InputError(f'I cannot follow "{line:.60}"')
        return [Step(Kind.ACTION, re.sub(r"^do (?=\{)", "", line))]

    def _cuts(self, line: str) -> Iterator[tuple[str, str]]:
        """Where another clause begins."""
        for found in re.finditer(r" (?:, (?:and )?(?:then )?|and (?:then )?|then )", line):
            head, rest = line[: found.start()], line[found.end() :]
            in_condition = _TRAILING.fullmatch(head) and found[0] == " and "
            if self._is_command(rest) if in_condition else self._begins(rest):
                yield head, rest

    def _parted(self, line: str, needs_body: bool) -> tuple[str, str]:
        """A condition, and the clauses after it, if any."""
        for found in re.finditer(r" (?:, (?:and )?(?:then )?|(?:and )?then |before )", line):
            if self._begins(line[found.end() :]):
                return line[: found.start()], line[found.end() :]
        said = line.split()
        for at in range(1, len(said)):
            free = said[at - 1] not in _NEVER_BEFORE_A_VERB or (
                said[at - 1] == "and" and not needs_body
            )
            if free and self._is_command(" ".join(said[at:])):
                return " ".join(said[:at]).removesuffix(" and"), " ".join(said[at:])
        condition, comma, body = line.rpartition(" , ")
        return (condition, body) if comma and needs_body else (line, "")

    def _begins(self, line: str) -> bool:
        if found := _LEADING.fullmatch(line := _opened(line)):
            return found[1][:4] == "wait" or bool(self._parted(found[2], True)[1])
        return self._is_command(line) or (
            not chunks.is_gap(line) and chunks.starts_clause(line.split())
        )

    def _is_command(self, line: str) -> bool:
        first = re.split(rf" (?:,|and|then|or|{_IF}|{_UNTIL}|{_AFTER})(?: |$)", line)[0]
        fixed = (_JUMP, _REPEAT, _STOP, _GO_ON, _NOTHING)
        return (
            any(one.fullmatch(first) for one in fixed)
            or line.startswith(("do {", "do not ", "never ", "wait "))
            or (
                first.split()[:1] not in (["the"], ["a"], ["it"], ["there"])
                and self._is_action(first)
            )
        )


def _opened(line: str) -> str:
    return " ".join(chunks.opened(line.split())).strip(" ,")


def _label(word: str) -> str:
    if (number := lexicon.number(word)) is None:
        raise InputError(f'"{word}" is not the number of a step')
    return str(int(number))


def _around(word: str, condition: str, body: Sequence[Step]) -> list[Step]:
    condition = NOT * (word in ("unless", "while", "as long as")) + condition
    if re.fullmatch(_IF, word) or (word[:4] == "when" and [one.name for one in body] == [BAN]):
        return [Step(Kind.IF, condition, steps=tuple(body))]
    return [
        Step(Kind.UNTIL if re.fullmatch(_UNTIL, word) else Kind.WAIT, condition, steps=tuple(body))
    ]


def _completed(step: Step, otherwise: tuple[Step, ...]) -> Step:
    if not step.otherwise:
        return replace(step, otherwise=otherwise)
    if step.otherwise[-1].kind != Kind.IF:
        raise InputError('an "if" can have only one "else"')
    return replace(
        step, otherwise=(*step.otherwise[:-1], _completed(step.otherwise[-1], otherwise))
    )
