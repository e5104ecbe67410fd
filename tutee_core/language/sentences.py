"""From a line's tree to what it asks for: its kind, and its steps in the order to do them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tutee_core.language.arguments import Arguments
from tutee_core.language.chart import Tree
from tutee_core.language.clauses import PLACES, ClauseReader, is_room
from tutee_core.language.gaps import with_shared_objects
from tutee_core.language.intents import Frame, IntentKind, Phrase
from tutee_core.language.lexicon import Lexicon
from tutee_core.language.phrases import PhraseReader, UnreadableError, attach, share_noun
from tutee_core.language.verbal import is_thrown
from tutee_core.vocabulary import Verb

MAX_FRAMES = 40
STATEMENTS = frozenset({"at", "is", "alias"})
_AS_IT_SHOULD_BE = frozenset("sure so such see if".split())


@dataclass(frozen=True)
class Meaning:
    kind: IntentKind
    frames: tuple[Frame, ...] = ()
    reason: str = ""
    doubtful: bool = False


class SentenceReader:
    def __init__(self, words: Lexicon, verbs: Mapping[str, Verb]) -> None:
        self._phrases = PhraseReader(words)
        self._clauses = ClauseReader(self._phrases, verbs)

    def meaning(self, line: Tree) -> Meaning:
        doubtful = bool(line.first("skipped")) or any(edge.doubtful for edge in line.edges)
        parts = line.all("clause", "statement", "question", "fragment", "short", "chat")
        last = parts[-1]
        if last.tag in ("short", "chat"):
            if last.tag == "chat":
                return Meaning(IntentKind.CHAT, reason=last.value)
            said = {part.value for part in parts if part.tag == "short"}
            if (doubtful and said & {"yes", "resume"}) or said >= {"yes", "no"}:
                raise UnreadableError("I could not tell whether that was a yes")
            return Meaning(
                IntentKind(next(k for k in ("cancel", "no", "resume", "yes") if k in said))
            )
        frames = self._in_order(line)
        if line.first("skipped") and all(frame.verb in STATEMENTS for frame in frames):
            skipped = line.all("skipped")[0].text[:60]  # Only a command is read back.
            raise UnreadableError(f'I could not follow "{skipped}"')
        if last.tag == "fragment":
            return Meaning(IntentKind.FRAGMENT, self._fragment(last), doubtful=doubtful)
        if question := line.first("question"):
            asked = self._question(question)
            if all(frame.verb in STATEMENTS for frame in frames):
                deed = question.first("clause")
                about = self._clauses.frames(deed) if deed else []
                return Meaning(IntentKind.QUESTION, (asked, *about), doubtful=doubtful)
            if question is not parts[0] or asked.verb not in ("where", "exists"):
                raise UnreadableError("I take a question and a command one at a time")
            frames = (Frame("at", asked.themes), *frames)  # As in "do you see the can? Grab it".
        if all(frame.verb in STATEMENTS for frame in frames):
            return Meaning(IntentKind.STATEMENT, frames, doubtful=doubtful)
        return _command(frames, doubtful or any(frame.verb == "is" for frame in frames))

    def _in_order(self, line: Tree) -> tuple[Frame, ...]:
        """The steps, after "before", "after" and a change of mind have had their say."""
        steps: list[list[Frame]] = []
        order, put_off = "", False
        for part in line.all("order", "clause", "statement"):
            if part.tag == "order":
                order = order if order == "later" else part.value
                if part.value == "early" and len(steps) > 1:
                    steps[-2:] = _swapped(*steps[-2:])
                continue
            frames = self._clauses.frames(part) if part.tag == "clause" else [self._statement(part)]
            if steps and (put_off or order == "back"):
                steps[-1:] = _swapped(steps[-1], frames)
            elif steps and order == "instead":
                steps[-1] = _swapped(steps[-1], frames)[0]
            else:
                steps.append(frames)
            order, put_off = "", order == "later"
        if put_off:
            raise UnreadableError("I did not hear what to do before that")
        if sum(map(len, steps)) > MAX_FRAMES:
            raise UnreadableError(
                f"that is more than the {MAX_FRAMES} steps that I take in one line"
            )
        return tuple(frame for step in steps for frame in step)

    def _fragment(self, tree: Tree) -> tuple[Frame, ...]:
        said = Arguments(self._phrases, tree.all(), sides_rank=True)
        group = said.groups[0]
        if said.direction:
            return (Frame("", (Phrase(tree.text, rank=said.direction),), setting=said.direction),)
        if not group.head and group.links and group.links[0].plain in PLACES:
            link = group.links[0]
            goal = (
                attach(link.phrase, group.links[1:]) if len(link.phrases) == 1 else group.described
            )
            return (Frame("", (), link.plain, goal),)
        return (Frame("", share_noun([group.described for group in said.groups])),)

    def _question(self, tree: Tree) -> Frame:
        if tree.first("other"):
            raise UnreadableError("I cannot compare one thing with another")
        groups = Arguments(self._phrases, tree.all(), sides_rank=True).groups
        about = groups[0]
        if len(groups) > 1 and about.head:  # As in "which block is the biggest".
            other = groups[1].described
            about.head = replace(
                other,
                noun=about.head.noun or other.noun,
                adjectives=about.head.adjectives + other.adjectives,
            )
        if about.head and about.head.noun in ("table", "scene") and tree.value == "see":
            about.head = None
        if not (about.head or about.links):
            return Frame(tree.value)
        return Frame(tree.value, (attach(about.head or Phrase("anything"), about.links),))

    def _statement(self, tree: Tree) -> Frame:
        parts = tree.all()
        if parts[0].tag == "link":  # As in "on the table there is a mug".
            parts.append(parts.pop(0))
        said = Arguments(self._phrases, parts, sides_rank=True)
        if nickname := tree.first("nickname"):
            return Frame("alias", tuple(said.themes), setting=nickname.all("name")[0].as_heard)
        last = said.groups[-1]
        if tree.value == "at" and last.links and last.links[0].plain in PLACES:
            link, rest = last.links[0], last.links[1:]
            last.links = []
            goal = attach(link.phrase, rest)
            return Frame("at", tuple(said.themes), link.plain, goal, setting=tree.get("setting"))
        return Frame("at" if tree.value == "about" else "is", tuple(said.themes))


def _swapped(first: list[Frame], second: list[Frame]) -> list[list[Frame]]:
    """The second step first. If its "it" pointed at the other's object, it takes that along."""
    if [theme.determiner for theme in second[0].themes] in (["it"], ["them"]) and first[0].themes:
        pronoun, themes = second[0].themes, first[0].themes
        second = [replace(frame, themes=themes) for frame in second]
        first = [replace(first[0], themes=pronoun), *first[1:]]
    return [second, first]


def _command(frames: tuple[Frame, ...], doubtful: bool) -> Meaning:
    if any(f.wording.startswith("i ") and [t.text for t in f.themes] == ["you"] for f in frames):
        raise UnreadableError("I could not follow what you want me to do")
    if any(
        frame.verb not in ("want", *STATEMENTS) for frame in frames
    ):  # A wish is only its reason.
        frames = tuple(Frame("at", f.themes) if f.verb == "want" else f for f in frames)
    if _AS_IT_SHOULD_BE.intersection(frames[0].wording.split()) and frames[0].verb == "put":
        wish = "should be"  # What is stated after "make sure that…" is wanted too.
        frames = tuple(
            replace(f, verb="put", wording=wish) if f.verb in ("at", "put") and f.goal else f
            for f in frames
        )
    me, plain = Phrase("me", noun="me"), list[Frame]()
    for frame in with_shared_objects(frames):
        if frame.verb == "want":
            frame = replace(frame, verb="bring", recipient=me)
        if (
            frame.wording == "leave"
            and not frame.goal
            and plain
            and frame.themes
            and frame.themes[0].determiner != "it"
            and not is_room(frame.themes[0])
        ):
            frame = replace(frame, verb="put", negated=True)  # As in "but leave the red one".
        plain.append(replace(frame, verb="put") if frame.verb == "move" else frame)
    if strange := next((frame for frame in plain if not frame.verb and not frame.negated), None):
        return Meaning(
            IntentKind.TASK, tuple(plain), f'I do not know how to "{strange.wording[:40]}"'
        )
    steps = [frame for frame in plain if not (frame.alternative or frame.negated)]
    doubtful |= len(steps) > 1 and any(map(_is_unfinished, steps[:-1]))
    return Meaning(IntentKind.COMMAND, tuple(plain), doubtful=doubtful)


def _is_unfinished(frame: Frame) -> bool:
    """People seldom leave a step so, and go on to another. It was probably misread."""
    placed = frame.goal or frame.setting or frame.verb != "put" or is_thrown(frame)
    return not placed or (frame.verb in ("pick", "put", "bring", "give") and not frame.themes)
