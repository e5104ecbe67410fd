"""A reply as a voice takes it. Replies quote people, so nothing in their text may act as markup."""

from __future__ import annotations

import re
from xml.sax.saxutils import escape

from tutee_core.messages import Event, Tone

_PROSODY: dict[str, str] = {
    Tone.GLAD: 'pitch="+15%" range="+30%" rate="105%"',
    Tone.SORRY: 'pitch="-10%" range="-30%" rate="90%"',
}
_QUESTION = 'rate="92%"'


def plain(text: str) -> str:
    """One line, without control characters or the brackets in which both voices take phonemes."""
    return " ".join("".join(c if c.isprintable() and c not in "[]" else " " for c in text).split())


def ssml(said: Event) -> str:
    """The tone sets the pitch and the pace, and a question comes slower and after a pause."""
    sentences = re.split(r"(?<=[.?!]) ", plain(said.text))
    return f"<speak>{''.join(_sentence(text, said.status) for text in sentences)}</speak>"


def _sentence(text: str, tone: str) -> str:
    # Around a sentence and not in it, prosody makes espeak-ng add a second of silence.
    asks = text.endswith("?")
    prosody = _QUESTION if asks else _PROSODY.get(tone)
    body = f"<prosody {prosody}>{escape(text)}</prosody>" if prosody else escape(text)
    return '<break time="100ms"/>' * asks + f"<s>{body}</s>"
