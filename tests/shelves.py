"""Learned tasks for tests of storing them."""

from functools import partial
from unicodedata import normalize

from hypothesis import strategies as st

from tutee_core.routines import Method, Routine, Step, do
from tutee_core.tasks import Kind

STOW = Routine("stow {thing}", (Method((do("put {thing} in the bowl"),)),), ("stash {thing}",))
WAVE = Routine("wave", (Method((do("pick up the red block"), do("put it down"))),))

_AWKWARD = ("", " ", "no", "true", "null", "~", "1e3", "0o7", "12:30", "2030-01-01", "=", "<<")
_MARKED = ("{thing} is red", "a: b", "a #b", "- a", "*a", "'", "a\nb", "\x85", "a\u2028", "é🤖")
words = st.sampled_from(_AWKWARD + _MARKED) | st.text(
    st.characters(codec="utf-8", exclude_characters="\0\N{NO-BREAK SPACE}"), max_size=12
).map(partial(normalize, "NFC"))
"""As lines and files give them."""


def _several(parts):
    return st.lists(parts, max_size=3).map(tuple)


steps = st.recursive(
    st.builds(Step, st.sampled_from((Kind.GOAL, Kind.ACTION, Kind.WAIT)), words),
    lambda inner: (
        st.builds(Step, st.just(Kind.IF), words, st.just(""), _several(inner), _several(inner))
        | st.builds(Step, st.just(Kind.UNTIL), words, st.just(""), _several(inner))
        | st.builds(Step, st.just(Kind.FOR_EACH), words, words, _several(inner))
    ),
    max_leaves=6,
)
routines = st.builds(
    Routine,
    words.filter(str.strip),
    _several(st.builds(Method, _several(steps), words)),
    _several(words),
    _several(words),
)
