"""Coverage-guided fuzzing of one parser, with atheris: `python -m tests.fuzz rules`.

It goes on past a fault, and keeps the shortest input of each kind. Time is the processor's, so a
busy machine changes neither the length of a run nor what counts as a hang.
"""

import argparse
import hashlib
import os
import signal
import sys
import time
import traceback
from pathlib import Path

import atheris

from tests.fuzz.mutating import Mutator

HANG = 10.0
"""Seconds for one input, although the counting of coverage slows the code severalfold."""
STUCK = 300
"""Seconds by the wall clock after which libFuzzer ends the run, for a hang in native code."""


class Hang(BaseException):
    """No handler in the product may swallow it."""


class Campaign:
    def __init__(self, feed, folder: Path, seconds: float) -> None:
        self._feed, self._folder, self._end = feed, folder, time.process_time() + seconds
        self._faults: dict[str, bytes] = {}
        self._runs, self._slowest, self.accepted = 0, 0.0, set()
        signal.signal(signal.SIGPROF, self._hung)

    def run(self, data: bytes) -> None:
        if (began := time.process_time()) > self._end:
            self._finish()
        self._runs += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, HANG)
            if self._feed(data):
                self.accepted.add(data)
        except (Exception, Hang) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._note(error, data)
        signal.setitimer(signal.ITIMER_PROF, 0)
        self._slowest = max(self._slowest, time.process_time() - began)

    @staticmethod
    def _hung(*_) -> None:
        raise Hang

    def _note(self, error: BaseException, data: bytes) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        where = frames[2:4] if isinstance(error, Hang | RecursionError) else frames[-2:]
        kind = f"{type(error).__name__} in {', '.join(one.name for one in where)}"
        if kind not in self._faults or len(data) < len(self._faults[kind]):
            self._faults[kind] = data
            self._path(kind).write_bytes(data)
            trace = "".join(traceback.format_exception(error, limit=-30))
            self._path(kind).with_suffix(".txt").write_text(trace, errors="backslashreplace")

    def _path(self, kind: str) -> Path:
        return self._folder / f"fault-{hashlib.sha256(kind.encode()).hexdigest()[:8]}"

    def _finish(self) -> None:
        for kind in self._faults:
            print(f"{kind}: {self._path(kind)}")
        print(
            f"{self._runs:,} inputs, {len(self.accepted):,} different ones accepted, "
            f"the slowest in {self._slowest:.1f} s; {len(self._faults)} kinds of fault",
            flush=True,
        )
        os._exit(bool(self._faults))


def main() -> None:
    # Any line runs all of the chart, and counting there would halve the speed.
    with atheris.instrument_imports(["tutee_core"], exclude=["tutee_core.language.chart"]):
        from tests.fuzz.targets import TARGETS

    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600, help="of processor time")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--out", type=Path, default=Path("build/fuzz"), help="for the corpus and the faults"
    )
    options = parser.parse_args()
    (corpus := options.out / options.target / "corpus").mkdir(parents=True, exist_ok=True)
    target = TARGETS[options.target](corpus.parent)
    seeds = [text.encode(errors="replace") for text in target.seeds()]
    for seed in seeds:
        (corpus / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)
    flags = {"seed": options.seed, "timeout": STUCK, "max_len": target.longest, "len_control": 0}
    flags |= {"artifact_prefix": f"{corpus.parent}/", "rss_limit_mb": 3000}
    flags |= {"entropic_scale_per_exec_time": 1}
    campaign = Campaign(target.feed, corpus.parent, options.seconds)
    # atheris.Mutate is replaced once fuzzing starts.
    mutator = Mutator(seeds, target.words(), campaign.accepted, lambda *both: atheris.Mutate(*both))
    arguments = [sys.argv[0], *(f"-{flag}={value}" for flag, value in flags.items()), str(corpus)]
    atheris.Setup(arguments, campaign.run, custom_mutator=mutator)
    atheris.Fuzz()


main()
