"""The controller of the learned task that is running, in words, for people to follow."""

from __future__ import annotations

from tutee_core.messages import Progress, Stage
from tutee_core.planning.controller import END, Op, State
from tutee_core.teaching.running import Activation, Run, spoken, words_of


def progress(run: Run, utterance: int) -> Progress:
    """Of the innermost task with several steps, or else with a name, or else of the line."""
    task = max(reversed(run.stack), key=lambda one: (_has_several_steps(one), bool(one.call)))
    states, numbers = task.controller.states, dict[int, int]()

    def shown(at: int) -> int:
        """The first state from here on that has something to tell."""
        while at != END and not (words_of(states[at]) or states[at].op == Op.FAIL):
            at = states[at].then
        return at

    def onward(state: State) -> tuple[int, int]:
        return shown(state.then), shown(state.otherwise)

    unseen = [shown(task.controller.start)]
    while unseen:
        if (at := unseen.pop()) != END and at not in numbers:
            numbers[at] = len(numbers)
            unseen += reversed(onward(states[at]))
    stages = tuple(
        Stage(
            _text(states[at], task),
            "",
            states[at].op in (Op.TEST, Op.CHOOSE),
            *(numbers.get(to, END) for to in onward(states[at])),
        )
        for at in numbers
    )
    return Progress(utterance, task.call or run.line, stages, numbers.get(shown(task.at), END))


def _has_several_steps(task: Activation) -> bool:
    return sum(bool(words_of(state)) for state in task.controller.states) > 1


def _text(state: State, task: Activation) -> str:
    if state.op == Op.FAIL:
        return "ask for another way"
    words = spoken(words_of(state), task.scope)
    if state.op != Op.CHOOSE:
        return words
    first, _, rest = words.partition(" ")
    return f"there is another {rest if first in ('each', 'every') else f'of {words}'}"
