"""A simulated user, who knows the scene and reads the robot's questions, but not its mind."""

from __future__ import annotations

import random
import re

from tutee_core.bench.cases import OTHER_NAMES, Case, ways_to_tell
from tutee_core.bench.trials import name
from tutee_core.worlds.scene import SceneObject

BY_NUMBER, HALF_AN_ANSWER = 0.6, 0.4
"""How often it uses a number that is offered, and names a colour that twins share."""

_NUMBERS = "one two three four five six seven eight nine".split()
_NUMBERED = ("{0}", "number {0}", "number {1}", "{1}", "number {1}, please", "it's number {0}")
_FRAMES = ("{}", "{}", "{}", "{}, please", "I mean {}", "oh, {}", "I meant {}")
_CUES = re.compile(r"left|right|middle|first|second|third|fourth|near|clos|f[au]r|back|next to")


class User:
    def __init__(self, case: Case, rng: random.Random) -> None:
        self._case, self._rng = case, rng
        self._of_its_kind = [item for item in case.scene.objects if item.kind == case.meant.kind]
        self._among = list(case.fitting) if case.ambiguous else self._of_its_kind
        """Those that it has to tell its object from."""
        self.has_been_clear = not case.ambiguous
        """Whether its words so far leave no doubt."""

    def answer(self, wanted: str, question: str, numbers: dict[SceneObject, int]) -> str:
        """`wanted` is the kind of question, and `numbers` are those on the picture."""
        case, question = self._case, question.casefold()
        if wanted == "confirmation":
            return self._confirm(question)
        if wanted != "choice":
            where = "where" in question and case.other
            return f"{case.preposition} {case.parts[1]}" if where else case.parts[0]
        subject = self._subject(question)
        number = numbers.get(subject, 0) if "number" in question else 0
        if subject == case.meant:
            return self._point_out(question, number)
        return self._say_number(number) if number else f"the {name(subject)}"

    def _confirm(self, question: str) -> str:
        """No, if it names a look-alike and not the object that was meant."""
        case = self._case
        named = [item for item in case.scene.objects if name(item) in question]
        alike = [item for item in named if item in case.fitting or item.kind == case.meant.kind]
        wrong = alike and not any(item in case.acceptable for item in alike)
        return self._rng.choice(("no", "no, not that one") if wrong else ("yes", "yes, go ahead"))

    def _subject(self, question: str) -> SceneObject:
        """Which of the command's objects the question is about."""
        other = self._case.other
        if not other:
            return self._case.meant
        nouns = f"{other.kind}|{OTHER_NAMES.get(other.kind, other.kind)}"
        named = re.search(rf"which (of the )?({other.color} )?({nouns})s?\b", question)
        return other if named else self._case.meant

    def _point_out(self, question: str, number: int) -> str:
        meant, rng = self._case.meant, self._rng
        self.has_been_clear = True
        if number and rng.random() < BY_NUMBER:
            return self._say_number(number)
        same_colour = [item for item in self._among if item.color == meant.color]
        if 1 < len(same_colour) < len(self._among) and rng.random() < HALF_AN_ANSWER:
            self._among, self.has_been_clear = same_colour, False
            return f"the {meant.color} one"
        return rng.choice(_FRAMES).format(self._describe(question))

    def _describe(self, question: str) -> str:
        """People tend to answer in the terms of the question."""
        case, among, rng = self._case, self._among, self._rng
        if len(among) == 1 or not (ways := ways_to_tell(case.meant, among, case.anchors)):
            return f"the {name(case.meant)}"
        cues = {*_CUES.findall(question), *re.findall(case.meant.color, question)}
        weights = [1 + 2 * any(cue in way[0] for cue in cues) for way in ways.values()]
        phrase = rng.choice(rng.choices(list(ways.values()), weights)[0])
        if phrase == f"the {case.meant.color} {{}}" and rng.random() < 0.25:
            return case.meant.color
        by_noun = set(among) == set(self._of_its_kind) and rng.random() < 0.2
        return phrase.format(case.meant.kind if by_noun else "one")

    def _say_number(self, number: int) -> str:
        spelt = _NUMBERS[number - 1] if number <= len(_NUMBERS) else number
        return self._rng.choice(_NUMBERED).format(number, spelt)
