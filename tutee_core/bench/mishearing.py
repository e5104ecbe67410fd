"""Commands as a small, unbiased Whisper mishears them, for tuning the parser's repair.

`python -m tutee_core.bench.mishearing SEED COUNT` prints them as JSON lines. The wordings are not
the speech benchmark's.
"""

from __future__ import annotations

import json
import sys

import numpy as np
from tqdm import tqdm

from tutee_core.bench.utterances import in_noise, sentences, spoken
from tutee_core.speech.whisper import Whisper

MODEL = "openai/whisper-tiny"
DECIBELS = (2.0, 14.0)
"""The range of the speech's level above the noise."""
WORDINGS = (
    "grab the {colour} {thing}",
    "lift the {thing} up",
    "could you pick the {colour} {thing} up",
    "set the {colour} {thing} down {relation} the {holder}",
    "drop the {thing} into the {colour} {holder}",
    "now place a {colour} {thing} onto the {holder}",
    "shift the {rank} {thing} {relation} the {thing2}",
    "take the {thing} off the {holder}",
    "pile the {colour} block on the {colour2} one",
    "move every {thing} to the {holder} except the {colour} one",
    "get the {thing} and then lay it {relation} the {colour} {thing2}",
    "where did you put the {colour} {thing}",
    "is there a {thing} in the {holder}",
    "bring me the {item} from the {place}",
    "fetch the {item} and leave it on the {place}",
    "give me the {item}",
    "find my {item} in the {room}",
    "go to the {room}",
    "walk over to the {place} and look for the {item}",
    "follow me to the {room}",
    "slice the {food} with the knife",
    "pour the {drink} into the {holder}",
    "open the {door} and take out the {food}",
    "close the {door}",
    "turn on the {device}",
    "switch off the {device} in the {room}",
    "the {item} is on the {place}",
    "turn {side} and go forward",
)
GAPS = {
    "colour": "red orange yellow green cyan blue purple pink brown black grey white".split(),
    "thing": "block cube ball can bottle mug cup banana book fork pen spoon sponge".split(),
    "holder": "bowl plate tray dish box mug".split(),
    "relation": ["beside", "near", "behind", "left of", "right of", "in front of", "on top of"],
    "rank": "left right biggest smallest nearest other middle".split(),
    "item": "phone towel pillow remote wallet newspaper soap laptop vase pan knife watch".split(),
    "place": "table desk shelf counter sofa bed sink chair dresser".split(),
    "room": ["kitchen", "bedroom", "bathroom", "living room", "hall", "office"],
    "food": "bread apple tomato potato lettuce cheese".split(),
    "drink": "water milk coffee tea juice".split(),
    "door": "fridge drawer cabinet microwave cupboard".split(),
    "device": "lamp light television stove tap radio".split(),
    "side": ["left", "right", "around"],
}


def pairs(seed: int, count: int) -> list[tuple[str, str]]:
    """What was said, and what was heard, rightly or not."""
    whisper, chance = Whisper(MODEL), np.random.default_rng(seed)
    speeches = spoken(sentences(WORDINGS, GAPS, seed, count))
    return [
        (said, whisper.read(in_noise(speech, chance.uniform(*DECIBELS), chance))[0].text)
        for said, speech in tqdm(speeches, "Mishearing", count, disable=None)
    ]


if __name__ == "__main__":
    for said, heard in pairs(*map(int, sys.argv[1:])):
        print(json.dumps({"said": said, "heard": heard}))
