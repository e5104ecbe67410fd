"""The figures for state words in docs/figures.md: `python -m tests.measure_states`."""

import random
from collections import Counter

from tests.renders import THINGS, appearance, render
from tutee_core.knowledge.certainty import judge
from tutee_core.knowledge.states import opposite
from tutee_core.messages import Words
from tutee_core.perception.labels import load_labeller
from tutee_core.settings import PerceptionSettings
from tutee_core.worlds.scene import PAINTS, rgb

VIEWS = 12

if __name__ == "__main__":
    labeller, rng = load_labeller(PerceptionSettings()), random.Random(0)
    for noun, (build, word) in THINGS.items():
        for state in (word, opposite(word)):
            verdicts = Counter()
            for _ in range(VIEWS):
                pose = rng.uniform(-70, 70) + 180, rng.uniform(35, 65)
                picture = render(build(state == word), rgb(rng.choice([*PAINTS])), *pose)
                asked = Words(adjectives=(state, opposite(state)))
                looks = appearance(labeller, picture, noun)
                true, false = (judge(match.fit) for match in labeller.matches(looks, asked))
                verdicts["right" if true else "wrong" if false else "unsure"] += 1
            print(f"{state} {noun}: {dict(verdicts)}")
