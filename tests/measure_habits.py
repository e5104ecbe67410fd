"""Two checks on `tutee bench anticipation`, which need scikit-learn and a few minutes.

    python -m tests.measure_habits HOMER_PLUS_FOLDER

A random forest is scored on the same days. Then each household is scored with weights that were
fitted without it.
"""

import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from tools import tune_habits
from tutee_core.anticipation.habits import Habits
from tutee_core.bench.anticipation import households, questions


def table(days, kinds, at_start):
    """The time, the last activity, and how often each has been done that day."""
    rows, answers = [], []
    for day in days:
        for at in range(1, len(day)):
            done, last = Counter(deed.task for deed in day[:at]), day[at - 1]
            now = day[at].start if at_start else last.end
            rows.append([now, *(k == last.task for k in kinds), *(done[k] for k in kinds)])
            answers.append(day[at].task)
    return rows, answers


def forest(home, at_start):
    kinds = sorted({deed.task for day in home.earlier for deed in day})
    trees = RandomForestClassifier(200, min_samples_leaf=2, random_state=0)
    trees.fit(*table(home.earlier, kinds, at_start))
    rows, answers = table(home.later, kinds, at_start)
    return zip(answers, trees.classes_[np.argsort(-trees.predict_proba(rows))], strict=True)


def unseen(homes):
    rng = random.Random(0)
    recorded = {home.name: list(tune_habits.recorded(home, rng)) for home in homes}
    made_up = [one for _ in range(tune_habits.PEOPLE) for one in tune_habits.made_up(rng)]
    for home in homes:
        others = [one for name, some in recorded.items() if name != home.name for one in some]
        habits = Habits(tune_habits.fit(others + made_up))
        for past, coming in questions(home.earlier, home.later):
            yield coming.task, list(habits.expect(past, past[-1].end))


def report(name, results):
    hits = [[answer in guesses[:best] for best in (1, 3)] for answer, guesses in results]
    print(name, *np.mean(hits, axis=0).round(3), flush=True)


if __name__ == "__main__":
    found = households(Path(sys.argv[1]))
    report("forest", (one for home in found for one in forest(home, False)))
    report("forest_at_start", (one for home in found for one in forest(home, True)))
    report("unseen_household", unseen(found))
