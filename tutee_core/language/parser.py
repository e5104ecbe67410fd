"""The parser node's logic: a grammar of commands, questions and short answers.

A command is taken only if every word of it is accounted for, since a word passed over could be the
one that changes its meaning.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from tutee_core.language import lexicon as lex
from tutee_core.language.intents import Frame, Intent, IntentKind, Phrase
from tutee_core.language.phrases import Link, PhraseGrammar, UnreadableError, attach
from tutee_core.language.tokens import Cursor, is_stop, short_answer, words
from tutee_core.messages import Utterance
from tutee_core.robots.primitives import Primitive
from tutee_core.vocabulary import Vocabulary

MAX_FRAMES, MAX_THEMES = 40, 12
THE_TABLE, THERE = Phrase("the table", noun="table"), Phrase("there", "there")
_COMMA: lex.Table = {(",",): ","}
_TELL_ME = lex.table(tell="tell me, show me, do you know, let me know, say, i wonder")
_WHAT_IS = lex.table(
    what="what is, what are, what, which, what do you see, what can you see, what you see, what"
    " else is"
)
_ASIDE = lex.table(
    aside="are there, is there, do you see, can you see, you see, you can see, are, is, there,"
    " here, in front of you, around you, in view, in the scene, robot, tutee"
)
_THERE = lex.table(there="there, in there, on there")
_MEANT = lex.table(meant="i mean, i meant, i said, use, it is")
_NOT_VERBS = (
    lex.NEGATIONS
    | lex.CONDITIONS
    | set("what who why how where is are was did does do i you".split())
)
_WITH = lex.table(with_="with, using, at, for")
_GOES = lex.table(goes="goes, go, should go, should be")


class Parser:
    def __init__(self, vocabulary: Vocabulary, actions: Mapping[str, Primitive]) -> None:
        """`actions` are the robot's own, whose verbs outrank the usual ones."""
        self._phrases, self._actions = PhraseGrammar(vocabulary), actions
        self._own_verbs = {
            tuple(words(verb)): name
            for name, action in actions.items()
            for verb in (name, *action.verbs)
        }

    def parse(self, utterance: Utterance) -> Intent:
        if is_stop(utterance.text):
            return Intent(utterance, IntentKind.STOP)
        try:
            if utterance.truncated:
                raise UnreadableError(
                    f"that line is too long; my limit is {len(utterance.text):,} characters"
                )
            if not (tokens := words(utterance.text)):
                raise UnreadableError(
                    "that line has no words in it"
                    if utterance.text.strip()
                    else "that line is empty"
                )
            if tuple(tokens) not in self._own_verbs and (short := short_answer(tokens)):
                chat = short in ("greeting", "thanks")
                return Intent(
                    utterance,
                    IntentKind.CHAT if chat else IntentKind(short),
                    reason=short if chat else "",
                )
            return Intent(utterance, *self._sentence(Cursor(_without_filler(tokens))))
        except UnreadableError as error:
            return Intent(utterance, IntentKind.UNKNOWN, reason=str(error))

    def _sentence(self, cursor: Cursor) -> tuple[IntentKind, tuple[Frame, ...]]:
        for _ in range(2):  # As in "no, the left one" and "never mind, pick up the ball".
            if cursor.peek(lex.SHORT_ANSWERS) in ("cancel", "no", "yes"):
                start = cursor.at
                cursor.take(lex.SHORT_ANSWERS)
                # "No put it down" is a command, and "do not put it down" is none.
                negates = "not" in cursor.tokens[start : cursor.at]
                if cursor.word != "," and (negates or not cursor.peek(lex.VERBS)):
                    cursor.at = start
                cursor.skip_openers()
        start = cursor.at
        own = cursor.length(self._own_verbs) >= max(cursor.length(lex.QUESTIONS), 1)
        if not own and (frame := self._question(cursor)):
            return IntentKind.QUESTION, (frame,)
        cursor.at = start
        if not own and (frame := self._fragment(cursor)):
            return IntentKind.FRAGMENT, (frame,)
        cursor.at = start
        if not lex.NEGATIONS.isdisjoint(cursor.tokens[start : start + 3]):
            raise UnreadableError('I cannot follow a "do not" or a "never", so I am doing nothing')
        frames: list[Frame] = []
        while cursor.word and len(frames) < MAX_FRAMES:
            frames += self._clause(cursor)
            if not cursor.word:
                return IntentKind.COMMAND, _without_detours(frames)
            if not cursor.take(lex.JOINERS):
                break
            cursor.skip(lex.JOINERS, lex.OPENERS)
        raise _stuck(cursor)

    def _question(self, cursor: Cursor) -> Frame | None:
        cursor.take(_TELL_ME)
        if cursor.length(lex.QUESTIONS) < cursor.length(_WHAT_IS):
            topic = cursor.take(_WHAT_IS) and "see"
        elif not (topic := cursor.take(lex.QUESTIONS) or (cursor.take(_WHAT_IS) and "see")):
            return None
        cursor.skip(_ASIDE)
        head = self._phrases.phrase(cursor)
        cursor.skip(_ASIDE)
        links = self._phrases.chain(cursor)[1]
        cursor.skip(_ASIDE, _COMMA)
        if cursor.word or (topic in ("where", "count") and not head):
            return None
        if head and head.noun in ("table", "scene"):
            head = None
        return Frame(topic, (attach(head or Phrase("anything"), links),) if head or links else ())

    def _fragment(self, cursor: Cursor) -> Frame | None:
        """An answer such as "the left one" or "on the plate"."""
        cursor.skip(_MEANT)
        first, start = cursor.word, cursor.at
        if (place := cursor.take(lex.PLACES)) and not cursor.word:
            return Frame("", (Phrase(cursor.since(start), rank=place),))
        cursor.at = start
        if cursor.take(lex.ANYWHERE) and not cursor.word:
            return Frame("", (), "on", THE_TABLE)
        cursor.at = start
        if cursor.peek(lex.VERBS) and not cursor.peek(lex.PRONOUNS):
            return None
        head, links = self._phrases.chain(cursor)
        if cursor.word or not (head or links):
            return None
        if head is None:
            relation = lex.DESTINATIONS.get(links[0].relation, links[0].relation)
            return Frame("", (), relation, attach(links[0].phrase, links[1:]))
        closed = (lex.DETERMINERS, lex.PRONOUNS, lex.RANKS)
        opens = any(wording[0] == first for table in closed for wording in table)
        if opens or first in lex.NUMBERS or first in lex.ORDINALS or self._phrases.knows(first):
            return Frame("", (attach(head, links),))
        return None

    def _clause(self, cursor: Cursor) -> list[Frame]:
        word = cursor.word
        if cursor.length(self._own_verbs) >= max(cursor.length(lex.VERBS), 1):
            return [self._own_clause(cursor)]
        verb = self._verb(cursor)
        particle = "" if cursor.peek(lex.RELATIONS) else cursor.take(lex.PARTICLES)
        frames, waiting = list[Frame](), list[Phrase]()
        while len(waiting) < MAX_THEMES:
            head, links = self._phrases.chain(cursor)
            if head and not links and cursor.take(_GOES):
                links = self._phrases.chain(cursor)[1]
            if cursor.take(lex.TOWER):
                verb = "stack"
            particle = cursor.take(lex.PARTICLES) or particle
            if cursor.take(_THERE):
                links.append(Link("onto", THERE, "", False))
            elif cursor.take(lex.ANYWHERE) and not cursor.peek(lex.RELATIONS):
                links.append(Link("onto", THE_TABLE, "", False))
            if readings := _readings(verb, waiting, head, links):
                frames, waiting = frames + readings, []
            elif head:
                waiting.append(attach(head, links))
            if not self._lists_another(cursor):
                break
        if waiting or not frames:
            frames.append(_without_destination(verb, word, particle, _share_noun(waiting)))
        return frames

    def _own_clause(self, cursor: Cursor) -> Frame:
        """Its first parameter is the theme, and its second whatever the last preposition brings."""
        name = cursor.take(self._own_verbs)
        if not (size := len(self._actions[name].parameters)):
            return Frame(name)
        head, links = self._phrases.chain(cursor)
        goal = None
        if size == 2 and cursor.take(_WITH):
            goal, more = self._phrases.chain(cursor)
            goal = goal and attach(goal, more)
        elif size == 2 and links:
            goal = links.pop().phrase
        return Frame(name, (attach(head, links),) if head else (), goal=goal)

    def _verb(self, cursor: Cursor) -> str:
        """The verb's meaning, or nothing for one that is not known."""
        word = cursor.word
        if word.endswith("ing"):  # As after "would you mind".
            stems = (word[:-3], word[:-4], word[:-3] + "e")
            cursor.tokens[cursor.at] = next((stem for stem in stems if (stem,) in lex.VERBS), word)
        if verb := cursor.take(lex.VERBS):
            return verb
        if cursor.peek(lex.DETERMINERS):  # As in "the ball goes in the bowl".
            if any(word in ("goes", "go", "should") for word in cursor.tokens[cursor.at :]):
                return "put"
            raise _stuck(cursor)
        if word in lex.OTHER_VERBS:
            raise UnreadableError(f'I do not know how to "{word}"')
        if word in _NOT_VERBS:
            raise _stuck(cursor)
        cursor.advance()
        return ""

    def _lists_another(self, cursor: Cursor) -> bool:
        """Move past "and" when a noun phrase, and not a new clause, comes after it."""
        start = cursor.at
        cursor.skip(lex.JOINERS)
        names = cursor.peek(lex.DETERMINERS) or self._phrases.knows(cursor.word)
        if cursor.at > start and names and not cursor.peek(lex.OPENERS):
            return True
        cursor.at = start
        return False


def _readings(
    verb: str, before: list[Phrase], head: Phrase | None, links: list[Link]
) -> list[Frame]:
    """A frame for each link that could be the destination, the likeliest first."""
    splits = [
        i
        for i, link in enumerate(links)
        if link.relation in lex.DESTINATIONS and not link.describes
    ]
    directed = [i for i in splits if links[i].relation in lex.DIRECTED]
    if verb in ("pick", "remove"):
        splits = directed
    frames = []
    for rank, split in enumerate(directed[-1:] or splits[::-1]):
        themes = _share_noun([*before, attach(head, links[:split])] if head else before)
        goal = attach(links[split].phrase, links[split + 1 :])
        relation = lex.DESTINATIONS[links[split].relation]
        if themes or verb:
            frames.append(
                Frame("stack" if verb == "stack" else "put", themes, relation, goal, rank > 0)
            )
    return frames


def _without_destination(verb: str, word: str, particle: str, themes: tuple[Phrase, ...]) -> Frame:
    if not verb:
        raise UnreadableError(f'I do not know how to "{word[:40]}"')
    if verb == "put" and any(theme.relation == "under" for theme in themes):
        raise UnreadableError("I cannot put one thing under another")
    if verb in ("put", "pick") and any(" away from " in theme.text for theme in themes):
        raise UnreadableError("I need to be told where to put it, not where to keep it from")
    taken_out = word == "take" and any(" out of " in t.text or " off " in t.text for t in themes)
    if verb == "remove" or taken_out or particle == "out":
        return Frame("put", themes, "on", THE_TABLE)
    if verb == "release" or (verb, particle) == ("put", "down"):
        return Frame("release", themes)
    if particle == "away":
        return Frame("put", themes)
    return Frame("return" if (verb, particle) == ("put", "back") else verb, themes)


def _without_detours(frames: list[Frame]) -> tuple[Frame, ...]:
    """In "take it out and put it on the plate", nothing is put on the table in between."""
    for index, (first, second) in enumerate(pairwise(frames)):
        if (
            first.goal is THE_TABLE
            and second.goal
            and [t.determiner for t in second.themes] in (["it"], ["them"])
        ):
            return _without_detours(
                [*frames[:index], replace(second, themes=first.themes), *frames[index + 2 :]]
            )
    return tuple(frames)


def _share_noun(themes: list[Phrase]) -> tuple[Phrase, ...]:
    """In "the red and blue blocks", the red ones are blocks too."""
    last = themes[-1] if themes else Phrase()
    return tuple(
        replace(
            theme,
            noun=last.noun,
            determiner=last.determiner,
            text=f"{theme.text} {last.noun}".strip(),
        )
        if theme is not last and theme.adjectives and theme.text.endswith(theme.adjectives[-1])
        else theme
        for theme in themes
    )


def _without_filler(tokens: list[str]) -> list[str]:
    cursor, kept = Cursor(tokens), list[str]()
    cursor.skip_openers()
    while cursor.word:
        if cursor.take(lex.FILLERS):
            continue
        if (word := cursor.advance()) != "," or kept[-1:] != [","]:
            kept.append(word)
    while kept and kept[-1] in (",", "robot", "tutee") and kept[-2:-1] != ["the"]:
        kept.pop()
    return kept


def _stuck(cursor: Cursor) -> UnreadableError:
    rest = " ".join(cursor.tokens[cursor.at : cursor.at + 6]).replace(" ,", ",")[:60]
    return UnreadableError(
        f'I could not follow "{rest}"' if rest else "that sentence seems unfinished"
    )
