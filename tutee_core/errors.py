"""The two ways in which things go wrong: bad input, and a request that cannot be finished."""

from collections.abc import Iterable
from difflib import get_close_matches

from tutee_core.messages import Code, Outcome, Status


class InputError(Exception):
    """A file, a parameter or the machine is not usable. The message is fit to show as it is."""


class RequestError(Exception):
    """Ends a request early, with the outcome to report."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.reason)
        self.outcome = outcome


def failure(code: Code, reason: str, culprits: Iterable[str] = ()) -> RequestError:
    """Something was tried, and did not work."""
    return RequestError(Outcome(Status.FAILED, code, reason, tuple(culprits)))


def refusal(code: Code, reason: str) -> RequestError:
    """Something will not be tried."""
    return RequestError(Outcome(Status.REFUSED, code, reason))


def check(outcome: Outcome) -> None:
    """Pass on another part's failure."""
    if outcome.status != Status.DONE:
        raise RequestError(outcome)


def suggest(word: str, known: Iterable[str]) -> str:
    """What to add after saying that `word` is unknown."""
    choices = sorted(known)
    if close := get_close_matches(word.lower(), choices, n=1):
        return f"did you mean '{close[0]}'?"
    return f"choose from {', '.join(choices)}" if choices else "there are none"


def first_line(error: BaseException) -> str:
    """The cause, of a library's error that may go on for pages."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
