"""Answers to "why did you…?", "why not…?" and "what are you doing?"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.requests import Requests
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse import ellipsis
from tutee_core.discourse.questions import QuestionError, Request, SearchError
from tutee_core.discourse.replies import Voice
from tutee_core.errors import RequestError
from tutee_core.language import prose
from tutee_core.language.intents import Frame
from tutee_core.memory.protocol import Memory
from tutee_core.messages import OWN_IDEA, Code, Query, Status

QUESTIONS = ("why", "why_not", "doing")
_HANDLING = frozenset("pick put move remove release return stack bring give".split())
_RECALLED, _TOLD_AHEAD = 100, 3


class Reasons:
    def __init__(
        self, senses: Senses, requests: Requests, performer: Performer, voice: Voice, memory: Memory
    ) -> None:
        self._performer = performer
        self._senses, self._requests, self._voice, self._memory = senses, requests, voice, memory

    def answer(self, frames: Sequence[Frame]) -> str:
        question, *about = frames
        if question.verb == "doing":
            return self.doing()
        if question.verb == "why_not":
            return self._why_not(question, about)
        if not (about or question.themes) and self._voice.last_setback:
            return f"Because {self._voice.last_setback}."
        return self._why(about[0] if about else replace(question, verb=""))

    def doing(self) -> str:
        """Safe to call from another thread while a task runs."""
        if not (plan := self._performer.under_way):
            return "Nothing: I am waiting for you."
        now = self._senses.explain(Query(now=True))
        if not now.action:
            return f"I am working out how to {plan}."
        ahead = [*now.ahead[:_TOLD_AHEAD], *["so on"] * (len(now.ahead) > _TOLD_AHEAD)]
        why = f", as I am {now.reason}" if now.reason else f", in order to {plan}"
        return f"I am {now.action}{why}." + f" Next comes {prose.listing(ahead)}." * bool(ahead)

    def _why(self, deed: Frame) -> str:
        phrases = deed.themes or [phrase for phrase in (deed.goal, deed.source) if phrase]
        references = self._senses.references(self._senses.look(phrases))
        things = [
            thing
            for phrase in phrases
            for thing in references.candidates(phrase) or references.named(phrase)
        ]
        actions = () if deed.verb in _HANDLING else self._actions(deed.verb)
        found = self._senses.explain(Query(actions, tuple(thing.id for thing in things)))
        if not found.action or (phrases and not things):
            return "I have not done that since I was started."
        lead = self._occasion(found.utterance, [thing.name for thing in things])
        why = f"was needed: {found.reason}" if found.reason else "was part of that"
        return f"{lead}{prose.sentence(f'{found.action} {why}')}"

    def _actions(self, verb: str) -> tuple[str, ...]:
        actions = self._senses.setting.domain.actions
        return tuple(name for name, one in actions.items() if verb == name or verb in one.verbs)

    def _occasion(self, utterance: int, names: list[str]) -> str:
        episodes = [one for one in self._memory.recall(_RECALLED) if one.utterance == utterance]
        for episode in episodes:
            mine = episode.source == OWN_IDEA and episode.outcome.code != Code.VETOED
            if mine and any(part.args[:1] == (name,) for part in episode.goal for name in names):
                return f"It was my own idea to {episode.text}, as you often want that next. "
        told = next((one.text for one in episodes if one.source != OWN_IDEA), "")
        return f'You had told me "{told}". ' if told else ""

    def _why_not(self, question: Frame, about: Sequence[Frame]) -> str:
        setback, last = self._voice.last_setback, self._requests.last
        if question.themes and last:
            theme = question.themes[0]
            other = (
                Frame("", (theme,))
                if theme.noun or not theme.anchor
                else Frame("", (), theme.relation, theme.anchor)
            )
            about = ellipsis.amended(other, last)
        if not about:
            return f"Because {setback}." if setback else "Nothing has gone wrong, as far as I know."
        about = [replace(one, verb="put") if one.verb == "move" else one for one in about]
        asked, tried = (
            {t.noun for one in frames for t in one.themes}
            for frames in (about, self._requests.tried)
        )
        same = setback and asked <= {"", *tried}
        lead = f"When I last tried, {setback}. " if same else self._not_asked()
        return self._could(self._senses.setting.request("", about), lead)

    def _could(self, request: Request, lead: str) -> str:
        """By planning it, without doing it."""
        try:
            grounded, steps = self._requests.plan(request, self._requests.look_for(request))
        except QuestionError:
            return f"{lead}I would have to ask you more about it first."
        except SearchError as error:
            return f"{lead}I would have to {error.plan} first."
        except RequestError as error:
            if error.outcome.status == Status.STOPPED:
                raise
            return f"Because {error.outcome.reason}."
        if not steps:
            return f"There is no need: {grounded.result}."
        return f"{lead}If you tell me to, I can try to {grounded.plan}."

    def _not_asked(self) -> str:
        told = (one.text for one in self._memory.recall(2) if one.source != OWN_IDEA)
        if text := next(told, ""):
            return f'You had told me "{text}", and my shortest plan did not need that. '
        return "Nobody has asked me to. "
