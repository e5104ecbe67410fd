"""Lists, numbers, articles and capitals, as the robot's sentences have them."""

from __future__ import annotations

from collections.abc import Sequence

_NUMBERS = "no one two three four five six seven eight nine ten".split()


def listing(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def article(word: str) -> str:
    """The "a" or "an" that goes before it."""
    return "an" if word[:1] in "aeiou" else "a"


def counted(name: str, count: int) -> str:
    if count == 1:
        return f"{article(name)} {name}"
    return f"{number(count)} {name}{'es' if name.endswith(('s', 'x', 'sh', 'ch')) else 's'}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return f"{capitalised(text)}{'' if text.endswith(('.', '?')) else '.'}"
