"""Changes a text by words and lines, since changed bytes seldom get past a grammar's first word."""

import random
import re

_PIECE = re.compile(r"\w+ ?|\s+|.")
_VALUE = re.compile(r"^[ -]*+(?:\w+:(?: +|$))?+([^#\n]+)", re.MULTILINE)
"""What a line of YAML has after its dash and its key. Most changes elsewhere break the file."""
_NAMES = r"\w+(?=\()", r"\b[A-Z]\b", r"\w+(?=[],}])", r"\w+(?=: \[)"
_ODD = (
    *"0 -1 1.5 13 99999999999999999999 1e999 nan ² ½ ٣ é İ ß 机 🙂 _ 's null true".split(),
    *"{ } {} {x} {0} {X!r} [ ] ( ) () , . : ? ! \" ' \\ # % & | * - = &a *a << !!".split(),
    *("\t", "\n", "\r\n", "\N{NO-BREAK SPACE}", "\N{COMBINING ACUTE ACCENT}", "\ufeff"),
)


class Mutator:
    """`by_bytes` is libFuzzer's own, which gets one turn in ten.

    Most of libFuzzer's corpus is inputs that were refused, and a further change seldom mends one.
    So those of the corpus that are in `accepted` get most of the turns.
    """

    def __init__(self, seeds, words, accepted, by_bytes):
        self._seeds, self._words = [seed.decode() for seed in seeds], sorted(words)
        self._accepted, self._by_bytes, self._sound = accepted, by_bytes, {}

    def __call__(self, data, longest, seed):
        rng = random.Random(seed)
        if data in self._accepted:
            self._sound[data] = None
        elif self._sound and rng.random() < 0.8:
            sound = rng.choices(list(self._sound), k=3 if b"\n" in data else 1)
            data = min(sound, key=len)  # Long files are slow.
        if rng.random() < 0.1:
            return self._by_bytes(data, longest)
        text = data.decode(errors="ignore")
        for _ in range(rng.choice((1, 1, 1, 1, 2, 4))):
            other, values = rng.choice(self._seeds), [*_VALUE.finditer(text)]
            if "\n" in text and rng.random() < 0.4:
                text = self._renamed(rng, text)
            elif "\n" in text and values and rng.random() < 0.6:
                at, other = rng.choice(values), rng.choice(_VALUE.findall(other) or [""])
                new = self._changed(rng, at[1], other, by_lines=False)
                text = text[: at.start(1)] + new + text[at.end(1) :]
            else:
                text = self._changed(rng, text, other, "\n" in text and rng.random() < 0.7)
        return text.encode()[:longest]

    def _changed(self, rng, text, other, by_lines):
        def cut(text):
            return text.splitlines(keepends=True) if by_lines else _PIECE.findall(text)

        def span(pieces):
            start = rng.randint(0, len(pieces))
            return slice(start, start + rng.choice((1, 1, 1, 2, 3, 6)))

        pieces, other = cut(text), cut(other)
        if not by_lines and rng.random() < 0.5:
            return self._reworded(rng, pieces, other)
        at = span(pieces)
        new = rng.choice(
            (
                [],
                other[span(other)],
                pieces[span(pieces)],
                pieces[at] * rng.choice((2, 2, 2, 2, 3, 3, 8, 60)),
                [*pieces[at], " ", *other] if "\n" not in text else ["  ", *pieces[at]],
                [rng.choice(_ODD), " " * rng.randint(0, 1)],
                [rng.choice(self._words), " "],
            )
        )
        pieces[at if rng.random() < 0.6 else slice(at.start, at.start)] = new
        return "".join(pieces)

    def _renamed(self, rng, text):
        """A name throughout a file; or once, for another that the file uses in the same way."""
        names = list(re.finditer(rng.choice(_NAMES), text))
        if not names:
            return text
        old = rng.choice(names)
        if rng.random() < 0.3:
            return re.sub(rf"\b{old[0]}\b", rng.choice(self._words), text)
        return text[: old.start()] + rng.choice(names)[0] + text[old.end() :]

    def _reworded(self, rng, pieces, other):
        """One word for another, which keeps the shape of a sentence or a file."""
        if places := [at for at, piece in enumerate(pieces) if piece[0].isalnum()]:
            source = rng.choice((pieces, other, self._words))
            word = rng.choice([one for one in source if one[0].isalnum()] or self._words)
            at = rng.choice(places)
            pieces[at] = word.strip() + " " * pieces[at].endswith(" ")
        return "".join(pieces)
