"""Decides which lines are about learned tasks, and hands each to the part that deals with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tutee_core.dialogue import editor
from tutee_core.dialogue.editor import Editor
from tutee_core.dialogue.improvising import Improviser
from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.runner import Runner
from tutee_core.dialogue.senses import Senses
from tutee_core.dialogue.tutor import Tutor
from tutee_core.dialogue.undoing import Undoer
from tutee_core.discourse import ellipsis
from tutee_core.discourse.questions import NO_REQUEST, ConfirmationError, WordsError, not_understood
from tutee_core.discourse.replies import Voice, reply
from tutee_core.errors import RequestError
from tutee_core.language import chunks, wordnet
from tutee_core.language.arguments import inherit
from tutee_core.language.intents import Directive, Frame, Intent, IntentKind
from tutee_core.language.phrases import UnreadableError
from tutee_core.language.sentences import STATEMENTS
from tutee_core.language.verbal import sentence_for
from tutee_core.llm.client import LanguageModel
from tutee_core.messages import Outcome
from tutee_core.routines import Step, do, rewritten, walk
from tutee_core.tasks import Kind
from tutee_core.teaching import conditions, telling
from tutee_core.teaching.consulting import Consultant
from tutee_core.teaching.history import History
from tutee_core.teaching.pronouns import resolved
from tutee_core.teaching.reading import LONGEST_NAME, Reading, Sort
from tutee_core.teaching.segmenting import Segmenter

K = IntentKind
_ORDERS = (K.COMMAND, K.TASK, K.UNKNOWN, K.OFF_TOPIC)
_STRUCTURE = re.compile(
    r"\b(if|unless|when|whenever|until|till|while|once|wait|pause|each|every|as)\b"
)
_NOT_BY_HAND = (31, 32, 33, 37, 39, 40)
"""WordNet's verbs of thinking, telling, playing, feeling, sensing and owning."""
_PREPARING = re.compile(r"(prepare|prep|get ready|\w+ (up|down)) for ")
_CONDITION = re.compile(r"(.+?)( ,)? (if|when|unless) (.+)")


class Teacher:
    def __init__(
        self,
        senses: Senses,
        performer: Performer,
        reading: Reading,
        runner: Runner,
        undoer: Undoer,
        history: History,
        model: LanguageModel | None,
        voice: Voice,
        confirm: bool,
    ) -> None:
        self._senses, self._performer, self._reading, self._voice = (
            senses,
            performer,
            reading,
            voice,
        )
        self._runner, self._undoer, self._consultant = runner, undoer, Consultant(model)
        self._editor = Editor(reading, history, voice, senses.setting.abilities)
        self.tutor = Tutor(
            senses, performer, runner, reading, history, self._editor, self._consultant, voice
        )
        self._improviser = Improviser(model, senses, reading, self.tutor, voice, confirm)
        self._segmenter, self._library, self._confirm = Segmenter(reading), reading.library, confirm
        self._history = history
        self.last: list[Step] = []
        """The steps of the last request, if it came through here."""

    def wants(self, intent: Intent, is_asking: bool) -> bool:
        """`is_asking` is whether a question is open that a yes, a no or a fragment would answer."""
        kind, text = intent.kind, intent.utterance.text
        if kind == K.STOP or intent.utterance.truncated or len(text.split()) > 250:
            return False
        if is_asking and kind in (K.YES, K.NO, K.CANCEL, K.RESUME):
            return False
        with suppress(RequestError):  # Plain commands do not wait on a broken memory.
            self._library.refresh()
        said = chunks.tokens(text)
        if self._directive(intent).act or any(
            self._reading.call(chunks.joined(c)) for c in chunks.clauses(said)
        ):
            return True
        if (kind == K.FRAGMENT or not intent.in_full) and self._library.index.starting(text):
            return True
        with suppress(UnreadableError):
            structured = kind in (*_ORDERS, K.FRAGMENT) and _STRUCTURE.search(" ".join(said))
            if structured and any(
                step.kind != Kind.GOAL for step in self._segmenter.readable(text)
            ):
                return True
        if kind == K.FRAGMENT:
            return chunks.starts_clause(said) and self._reading.sort(text) == Sort.UNKNOWN
        if self.tutor.open and [frame.verb for frame in intent.frames] != ["anticipate"]:
            return kind in (*_ORDERS, K.CANCEL, K.NO) or bool(intent.guess)
        if kind == K.COMMAND:
            return self._is_beyond_the_grammar(intent)
        if kind == K.OFF_TOPIC:
            order = chunks.command(said)
            familiar = (
                len(order) <= 6 and "the" in order and any(map(self._reading.is_listed, order[1:]))
            )
            return self._could_be_a_name(said) and (
                familiar or _is_a_chore(order) or bool(self._reading.guess(text))
            )
        return kind == K.TASK or (kind == K.UNKNOWN and self._could_be_a_name(said))

    def hear(self, intent: Intent) -> None:
        text = intent.utterance.text
        try:
            if (meant := self._directive(intent)).act:
                self._obey(meant, text)
            elif intent.kind == K.CANCEL:
                self.tutor.cancel(everything=False)
            elif intent.kind == K.NO:
                self._voice.finish(Outcome(), reply("lesson_help"))
            elif _is_a_repeat(intent) and not self._reading.call(text):
                self._take(text, self._repeated(intent.frames[0]))
            elif self._takes_the_last_steps_place(text):
                self._replace(
                    resolved(self._segmenter.readable(text), self.tutor.open[-1].topic)[0]
                )
            else:
                self._steps(text, text, intent.guess)
        except UnreadableError as error:
            raise RequestError(not_understood(str(error))) from None

    def correct(self, frames: Sequence[Frame], replaces: bool) -> None:
        """A fragment in a lesson: a terse step, or else a change to the last one."""
        steps = self._segmenter.steps(sentence := sentence_for(frames))
        if replaces:
            self._replace(steps)
        asks = reply("read_back", sentence=sentence)
        raise ConfirmationError(asks, NO_REQUEST, partial(self._take, sentence, steps))

    def _takes_the_last_steps_place(self, text: str) -> bool:
        """ "Put it on the plate instead" does, unless that step has just been undone."""
        said, lessons = chunks.tokens(text), self.tutor.open
        instead = "instead" in said and "instead of" not in " ".join(said)
        return instead and bool(lessons and lessons[-1].steps) and not self._history.undone

    def _replace(self, steps: Sequence[Step]) -> None:
        """The lesson's last line, once the user agrees."""
        scope = self.tutor.open[-1].scope
        sentence = telling.in_turn(steps, {gap: one.words for gap, one in scope.items()})

        def go_ahead() -> None:
            self._undoer.undo(agreed=True, instead=sentence)
            self._take(sentence, steps)

        raise ConfirmationError(reply("in_its_place", sentence=sentence), NO_REQUEST, go_ahead)

    def _directive(self, intent: Intent) -> Directive:
        """The parser's, if it is what the line means here and now."""
        meant, lessons, said = (
            intent.directive,
            self.tutor.open,
            chunks.tokens(intent.utterance.text),
        )
        if intent.kind == K.DIRECTIVE:
            return meant
        if [(frame.verb, frame.negated) for frame in intent.frames] == [("undo", False)]:
            return Directive("undo")
        if (
            lessons
            and lessons[-1].steps
            and intent.kind == K.CANCEL
            and {"scratch", "nothing"} & set(said)
        ):
            return Directive("finish" if "nothing" in said else "undo")
        if lessons and lessons[-1].steps and chunks.command(said) == ["go", "back"]:
            return Directive("undo")
        if meant.act in ("finish", "improvise"):
            fits = bool(lessons) or not (meant.words or intent.kind in (K.YES, K.COMMAND))
        elif meant.act == "watch":
            fits = bool(lessons) or not meant.task or not intent.in_full
        elif meant.act == "rename" and not lessons:  # After a command, "it" is a thing.
            fits = not intent.in_full or (
                bool(self._editor.latest) and chunks.starts_clause(meant.words.split())
            )
        elif meant.act in ("how", "forget") and not self._editor.find(meant.task):
            fits = intent.kind in (K.UNKNOWN, K.TASK) or (
                intent.kind == K.OFF_TOPIC and ("you" in said or "how" in said[1:])
            )
        else:
            fits = bool(meant.act and self._editor.find(meant.task))
        return meant if fits else Directive()

    def _is_beyond_the_grammar(self, intent: Intent) -> bool:
        text, frames = intent.utterance.text, intent.frames
        if [frame.verb for frame in frames] == ["repeat"]:
            return bool(self.last) or not _is_a_repeat(intent)
        deeds = [
            f
            for f in frames
            if not f.negated and f.verb not in (*STATEMENTS, "anticipate", "undo", "repeat")
        ]
        setting = self._senses.setting
        untaught = setting.domain.teachable and not all(map(setting.can, deeds))
        named = any(
            self._reading.is_a_name(frame, text) for frame in deeds
        ) and self._could_be_a_name(chunks.tokens(text))
        swallowed = {w for f in deeds for p in f.phrases() for w in (p.noun, *p.adjectives)}
        later = [chunks.command(one) for one in chunks.clauses(chunks.tokens(text))[1:]]
        hidden = any(
            (intent.guess or one[0] in swallowed)
            and self._reading.sort(chunks.joined(one)) == Sort.UNKNOWN
            for one in later
            if one
        )
        if intent.guess and not later and self._reading.drops_a_thing(text):
            return len(chunks.command(chunks.tokens(text))) <= LONGEST_NAME
        unsure = self._reading.meaning(text).doubtful and (
            not intent.guess
            or (
                not later
                and self._reading.sort(text) == Sort.UNKNOWN
                and all(map(setting.can, deeds))
            )
        )
        return untaught or named or hidden or unsure or bool(self._runner.maker(text))

    def _could_be_a_name(self, said: Sequence[str]) -> bool:
        sorts = [self._reading.sort(chunks.joined(one)) for one in chunks.clauses(said)]
        order = chunks.command(said)
        known = any(
            w == "do"
            or chunks.plain_verb(w) != w
            or bool(wordnet.weight(w, wordnet.VERB))
            or (wordnet.is_word(w) and order[1:2] == ["the"])  # A noun, as in "bin the can".
            for w in order[:1]
        )
        return known and Sort.UNKNOWN in sorts and Sort.UNREADABLE not in sorts

    def _obey(self, meant: Directive, line: str) -> None:
        tutor, act = self.tutor, meant.act
        if act in editor.ACTS:
            tutor.ask_about(self._editor.obey(meant), self._editor.latest)
        elif act in ("undo", "redo"):
            self._undoer.undo(meant.words, redo=act == "redo")
        elif act == "watch":
            tutor.watch(meant.task)
        elif act == "teach":
            self._teach(meant, line)
        elif act == "define":
            self._define(meant)
        elif not tutor.open:
            self._voice.finish(Outcome(), reply("no_lesson"))
        elif act == "improvise":
            self._improviser.attempt()
        elif act == "cancel":
            tutor.cancel(everything=True)
        elif meant.words:
            self._steps(line, meant.words, closes=True)
        else:
            tutor.finish()

    def _teach(self, meant: Directive, line: str) -> None:
        if not meant.task:
            raise WordsError(
                "What is the task called?",
                lambda name: self._teach(replace(meant, task=name), line),
            )
        task, when = self._conditional(meant.task)
        lesson = self.tutor.begin(task)
        self.tutor.condition(lesson, when)
        if (known := self._library.index.holder(lesson.heading)) and not lesson.when:
            self._voice.say(reply("known_already", task=telling.name(known)))
        if meant.words:
            self._steps(line, meant.words)

    def _define(self, meant: Directive) -> None:
        (task, when), words = self._conditional(meant.task), meant.words
        name, _, rest = meant.task.partition(" , ")
        known = self._library.match(task) or self._library.index.starting(task)
        tied = "otherwise|else|if" + "|it|them" * (not chunks.noun_phrases(name.split()))
        if rest and (not (when and known) or re.search(rf"\b({tied})\b", words)):
            task, when, words = name, "", f"{rest} , {words}"
        words = re.sub(r" ([,.] )?(and )?(that is (it|all)|you are done|done)$", "", words)
        self._read(words, lambda steps: self.tutor.define(task, when, steps))

    def _conditional(self, task: str) -> tuple[str, str]:
        if (found := _CONDITION.fullmatch(task)) and self._segmenter.is_condition(found[4]):
            return found[1], conditions.opposite(found[4]) if found[3] == "unless" else found[4]
        return task, ""

    def _steps(self, line: str, words: str, guess: str = "", closes: bool = False) -> None:
        self._read(words, partial(self._take, line, closes=closes), guess)

    def _take(self, line: str, steps: Sequence[Step], closes: bool = False) -> None:
        self.last = list(steps)
        self.tutor.take(line, steps, closes)

    def _read(self, words: str, use: Callable[[list[Step]], None], guess: str = "") -> None:
        """A guess is read back first, unless the user has confirmed it before."""
        before, sure = self.last if self.tutor.open else (), self._performer.meaning_of(words)
        learned = any(
            self._reading.call(chunks.joined(c)) for c in chunks.clauses(chunks.tokens(words))
        )
        by_grammar = self._reading.meaning(words).kind == K.COMMAND  # It is guessed step by step.
        guess = "" if sure or learned or by_grammar else guess
        try:
            steps = self._segmenter.readable(sure or guess or words, before)
        except UnreadableError:
            if not (guess := self._consultant.segment(words, self._senses.interrupt)):
                raise
            steps = self._segmenter.readable(guess)
        plain = [
            s.words
            for s in walk(steps)
            if s.kind == Kind.GOAL and self._reading.is_planned(s.words)
        ]
        doubtful = [one for one in plain if self._reading.meaning(one).doubtful]
        frames = self._reading.meaning(words).frames
        inferred = (
            self._confirm
            and any(f.verb and self._reading.is_inferred(f) for f in frames)
            and bool(plain)
        )
        if sure or not (guess or doubtful or inferred):
            use(steps)
            return
        said = steps
        steps = list(
            rewritten(
                steps,
                lambda s: (
                    sentence_for(self._reading.meaning(s.words).frames)
                    if s.words in doubtful
                    else s.words
                ),
            )
        )
        sentence = telling.in_turn(steps, {})

        def go_ahead() -> None:
            self._performer.confirmed(words, sentence)
            use(steps)

        def ask_how() -> None:
            for one in doubtful:
                self._reading.disown(one)
            use(said)

        asks = reply("read_back", sentence=sentence)
        raise ConfirmationError(asks, NO_REQUEST, go_ahead, ask_how if doubtful else None)

    def _repeated(self, frame: Frame) -> list[Step]:
        """The last line's steps, with the thing or the place that "do the same" names."""
        if not self.last:
            raise UnreadableError("I have done nothing that I could do again")
        steps = []
        for step in self.last:
            said = chunks.tokens(step.words)
            if step.kind == Kind.GOAL and self._reading.is_planned(step.words):
                step = do(
                    sentence_for(ellipsis.repeated(frame, self._reading.meaning(step.words).frames))
                )
            elif step.kind == Kind.GOAL and frame.themes and (spans := chunks.noun_phrases(said)):
                old = self._reading.phrases(chunks.joined(said[slice(*spans[0])]))
                said[slice(*spans[0])] = [
                    " and ".join(
                        (inherit(new, old[0]) if old else new).text for new in frame.themes
                    )
                ]
                step = do(chunks.joined(said))
            steps.append(step)
        return steps


def _is_a_repeat(intent: Intent) -> bool:
    """As "then the cup" is, and "then tidy up" is not."""
    if [frame.verb for frame in intent.frames] != ["repeat"]:
        return False
    said = chunks.tokens(intent.utterance.text)
    is_joined_on = not chunks.opened(intent.frames[0].wording.split())
    return not (is_joined_on and chunks.starts_clause(said))


def _is_a_chore(said: Sequence[str]) -> bool:
    """As "lock up" and "serve dinner" are, and "order pizza" and "book a flight" are not."""
    if _PREPARING.match(" ".join(said)):
        return len(said) <= 6
    senses = wordnet.senses(said[0], wordnet.VERB)[:1] if len(said) > 1 else ()
    rest = [word for word in said[1:] if word not in chunks.PARTICLES | {"the"}]
    things = all(map(chunks.is_content, rest)) and all(
        wordnet.is_concrete(w) or "the" in said for w in rest[-1:]
    )
    return len(said) <= 4 and things and not any(sense.topic in _NOT_BY_HAND for sense in senses)
