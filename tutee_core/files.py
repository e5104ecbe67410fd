"""Reads the YAML files that users write, with errors that name the file, the line and the cause."""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from tutee_core.errors import InputError, suggest

MAX_BYTES, DEEPEST, MOST_REPEATED = 1_000_000, 120, 100_000
_TOO_DEEP = f"lists and mappings may be nested {DEEPEST} deep"
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")
_PLAINER = {
    "found character '\\t' that cannot start any token": "it has a tab; use spaces",
    "found character '`' that cannot start any token": "leave out the lines of ``` around it",
}
Location = Sequence[str | int]
T = TypeVar("T", bound=BaseModel)


class Section(BaseModel):
    """A mapping in a user's file. Keys may be in any letter case, and unknown ones are errors."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        lowered = {str(key).strip().lower(): value for key, value in data.items()}
        if "color" in known and "color" not in lowered and "colour" in lowered:
            lowered["color"] = lowered.pop("colour")
        for key in lowered:
            if key not in known:
                raise ValueError(f"unknown key '{key}'; {suggest(key, known)}")
        return lowered


def _plain_words(text: str) -> str:
    if not text.strip():
        raise ValueError("should not be empty")
    return " ".join(text.casefold().split())


Words = Annotated[str, AfterValidator(_plain_words)]
"""Words that are matched with what people say, and so may be written in any letter case."""


def _name(text: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", text):
        raise ValueError(
            f"'{text}' should be in lower case, with no accents or spaces, as in 'switch_on'"
        )
    if text in ("not", "t"):
        raise ValueError(f"Tutee uses the name '{text}' itself")
    return text


Name = Annotated[str, AfterValidator(_name)]
"""It can stand in a program for clingo."""


def _readable_version(version: int) -> int:
    if version != 1:
        raise ValueError(f"this Tutee reads format version 1, not {version}")
    return version


class Versioned(Section):
    """The top of a file."""

    version: Annotated[int, AfterValidator(_readable_version)] = 1

    @classmethod
    def load(cls, path: Path, what: str) -> Self:
        return Document(path, what).parse(cls)


class _Loader(yaml.SafeLoader):
    """YAML as people mean it: `on`, `no`, `045` and dates are text, and no key comes twice.

    An alias counts as all that it stands for, so that a small file cannot unfold into a huge one.
    """

    yaml_implicit_resolvers = {}

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = self._repeated = 0
        self._extents: dict[yaml.Node, tuple[int, int]] = {}
        """The characters and the levels of each finished node."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()
        if getattr(event, "tag", None) not in (None, self.DEFAULT_SCALAR_TAG):  # ROS takes !!str.
            raise _mistake(event, "YAML reads ! as a tag; put a text that begins with it in quotes")
        if self._depth == DEEPEST:
            raise _mistake(event, _TOO_DEEP)
        self._depth += 1
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if not isinstance(event, yaml.AliasEvent):
            self._finish(node)
            return node
        if node not in self._extents:
            raise _mistake(event, f"*{event.anchor} stands within what it stands for")
        size, levels = self._extents[node]
        self._repeated += size
        if self._repeated > MOST_REPEATED:
            raise _mistake(event, f"aliases may repeat {MOST_REPEATED:,} characters in all")
        if self._depth + levels > DEEPEST:
            raise _mistake(event, _TOO_DEEP)
        return node

    def _finish(self, node: yaml.Node) -> None:
        if isinstance(node, yaml.ScalarNode):
            if _NOT_TEXT.search(node.value):
                raise _mistake(node, "it has a character that is not text")
            node.value = unicodedata.normalize("NFC", node.value)
            self._extents[node] = len(node.value) + 1, 1
            return
        parts = node.value
        if isinstance(node, yaml.MappingNode):
            parts, seen = [part for pair in node.value for part in pair], set()
            for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
                if (name := key.value.lower()) in seen and name != "<<":
                    raise _mistake(key, f"'{name}' appears twice")
                seen.add(name)
        sizes, levels = zip((1, 0), *map(self._extents.__getitem__, parts), strict=True)
        self._extents[node] = sum(sizes), max(levels) + 1


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,30})",
    "float": r"[-+]?[0-9]+\.[0-9]*([eE][-+][0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)


def _mistake(at: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(None, None, problem, at.start_mark)


def read_text(path: Path, label: str, max_bytes: int = MAX_BYTES) -> str:
    """`label` names the file in an error."""
    try:
        with path.expanduser().open("rb") as file:
            raw = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(f"{label} does not exist") from None
    except OSError as error:
        raise InputError(f"{label} cannot be read: {error.strerror}") from None
    except (RuntimeError, ValueError) as error:  # As for ~nobody.
        raise InputError(f"{label} cannot be read: {error}") from None
    if len(raw) > max_bytes:
        raise InputError(f"{label} is larger than {max_bytes:,} bytes")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{label}, line {line}: not text; save it as UTF-8") from None


def problem_of(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors in plain words."""
    problem = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if error["type"] == "missing":
        problem = "is missing"
    elif error["type"] in ("model_type", "dict_type"):
        problem = "should be a mapping of keys to values"
    elif error["type"] == "tuple_type":
        problem = "should be a list"
    elif error["type"] != "value_error" and error["input"] is None:
        problem = "is empty (a # begins a comment, unless it is in quotes)"
    elif error["type"] != "value_error" and isinstance(error["input"], str | int | float):
        problem += f", not {error['input']!r:.40}"
    return str(problem)


class Document:
    """One YAML file. `what` says what it is for, as in "scene"."""

    max_bytes = MAX_BYTES

    def __init__(self, path: Path, what: str) -> None:
        self._label = f"{what} file {path}"
        try:
            text = read_text(path, self._label, self.max_bytes)
            loader = _Loader(text.replace("\N{NO-BREAK SPACE}", " "))  # As web pages have them.
            self._root = loader.get_single_node()
            if self._root is None:
                raise InputError(f"{self._label} is empty")
            self.data: Any = loader.construct_document(self._root)
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            problem = _PLAINER.get(str(error.problem)) or f"{error.problem}{self.advice(error)}"
            raise InputError(f"{self._label}{line}: not valid YAML: {problem}") from None
        except (yaml.YAMLError, OverflowError, ValueError) as error:
            raise InputError(f"{self._label}: not valid YAML: {error}") from None

    def advice(self, error: yaml.MarkedYAMLError) -> str:
        """What to add about a mistake that is common in this kind of file."""
        return ""

    def parse(self, model: type[T]) -> T:
        return self.validate(model, self.data, ())

    def validate(self, model: type[T], data: Any, at: Location) -> T:
        """Check the part of the file that lies at `at`."""
        try:
            return model.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
            steps = (step for step in first["loc"] if "[" not in str(step))  # Not a type's name.
            raise self.error((*at, *steps), problem_of(first)) from None

    def error(self, at: Location, problem: str) -> InputError:
        """An error about the value that the keys and indices in `at` lead to."""
        node: Any = self._root
        for step in at:
            if isinstance(node, yaml.MappingNode):
                found = (v for k, v in node.value if str(k.value).lower() == str(step).lower())
                node = next(found, node)
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                node = node.value[step] if step < len(node.value) else node
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in at)
        where = f"{path.removeprefix('.')}: " if path else ""
        return InputError(f"{self._label}, line {node.start_mark.line + 1}: {where}{problem}")
