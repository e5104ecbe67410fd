"""Fast Downward on the household problems, modelled for it in plain STRIPS."""

from __future__ import annotations

import importlib.util
import os
import re
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tutee_core.bench.planner_problems import Chore
from tutee_core.errors import InputError
from tutee_core.messages import Literal

SATISFICING, OPTIMAL = "lama-first", "seq-opt-lmcut"
WALL_FACTOR = 20
"""How many times its processor time a run may take on a busy machine."""

# The robot's position is one variable: a room that it has just entered, a fixture or the person.
# Each action's name and first parameters are those of its namesake in config/domains/home.yaml.
DOMAIN = """
(define (domain home)
 (:requirements :strips :typing :negative-preconditions :equality)
 (:types position door item liquid - object  room spot - position  fixture person - spot)
 (:predicates (at ?p - position) (in ?p - position ?r - room) (joins ?d - door ?r ?s - room)
  (free) (holding ?x - item) (on ?x - item ?s - spot) (open ?o) (unlocked ?o) (clear ?s - spot)
  (stores ?f) (works ?f) (running ?f) (heats ?f) (chills ?f) (washes ?f) (drains ?f)
  (supplies ?f ?l) (vessel ?x) (blade ?x) (sliceable ?x) (hot ?x) (cold ?x) (dirty ?x)
  (sliced ?x) (contains ?x ?l) (filled ?x))
 (:action enter :parameters (?s ?r - room ?d - door ?p - position)
  :precondition (and (at ?p) (in ?p ?r) (joins ?d ?r ?s) (open ?d))
  :effect (and (not (at ?p)) (at ?s)))
 (:action approach :parameters (?s - spot ?p - position ?r - room)
  :precondition (and (at ?p) (in ?p ?r) (in ?s ?r) (not (= ?p ?s)))
  :effect (and (not (at ?p)) (at ?s)))
 (:action pick :parameters (?x - item ?s - spot)
  :precondition (and (free) (at ?s) (on ?x ?s) (clear ?s))
  :effect (and (not (free)) (not (on ?x ?s)) (holding ?x)))
 (:action place :parameters (?x - item ?f - fixture)
  :precondition (and (holding ?x) (at ?f) (stores ?f) (clear ?f))
  :effect (and (not (holding ?x)) (free) (on ?x ?f)))
 (:action give :parameters (?x - item ?u - person)
  :precondition (and (holding ?x) (at ?u))
  :effect (and (not (holding ?x)) (free) (on ?x ?u)))
 (:action open-door :parameters (?d - door ?p - position ?r ?s - room)
  :precondition (and (at ?p) (in ?p ?r) (joins ?d ?r ?s) (unlocked ?d) (not (open ?d)))
  :effect (open ?d))
 (:action close-door :parameters (?d - door ?p - position ?r ?s - room)
  :precondition (and (at ?p) (in ?p ?r) (joins ?d ?r ?s) (open ?d))
  :effect (not (open ?d)))
 (:action open :parameters (?f - fixture)
  :precondition (and (at ?f) (unlocked ?f) (not (open ?f)) (not (running ?f)))
  :effect (and (open ?f) (clear ?f)))
 (:action close :parameters (?f - fixture)
  :precondition (and (at ?f) (open ?f))
  :effect (and (not (open ?f)) (not (clear ?f))))
 (:action switch_on :parameters (?f - fixture)
  :precondition (and (at ?f) (works ?f) (not (open ?f)) (not (running ?f)))
  :effect (running ?f))
 (:action switch_off :parameters (?f - fixture)
  :precondition (and (at ?f) (running ?f))
  :effect (not (running ?f)))
 (:action heat :parameters (?x - item ?f - fixture)
  :precondition (and (holding ?x) (at ?f) (heats ?f) (works ?f) (clear ?f))
  :effect (and (hot ?x) (not (cold ?x))))
 (:action chill :parameters (?x - item ?f - fixture)
  :precondition (and (holding ?x) (at ?f) (chills ?f) (clear ?f))
  :effect (and (cold ?x) (not (hot ?x))))
 (:action wash :parameters (?x - item ?f - fixture)
  :precondition (and (holding ?x) (at ?f) (washes ?f) (not (filled ?x)))
  :effect (not (dirty ?x)))
 (:action wash-out :parameters (?x - item ?f - fixture ?l - liquid)
  :precondition (and (holding ?x) (at ?f) (washes ?f) (contains ?x ?l))
  :effect (and (not (dirty ?x)) (not (contains ?x ?l)) (not (filled ?x))))
 (:action fill :parameters (?x - item ?f - fixture ?l - liquid)
  :precondition (and (holding ?x) (vessel ?x) (at ?f) (supplies ?f ?l) (not (filled ?x)))
  :effect (and (contains ?x ?l) (filled ?x)))
 (:action pour :parameters (?x ?y - item ?l - liquid ?s - spot)
  :precondition (and (holding ?x) (contains ?x ?l) (vessel ?y) (not (filled ?y))
                     (at ?s) (on ?y ?s) (clear ?s))
  :effect (and (not (contains ?x ?l)) (not (filled ?x)) (contains ?y ?l) (filled ?y)))
 (:action pour-away :parameters (?x - item ?f - fixture ?l - liquid)
  :precondition (and (holding ?x) (contains ?x ?l) (at ?f) (drains ?f))
  :effect (and (not (contains ?x ?l)) (not (filled ?x))))
 (:action slice :parameters (?x ?k - item ?f - fixture)
  :precondition (and (holding ?k) (blade ?k) (sliceable ?x) (at ?f) (on ?x ?f) (clear ?f))
  :effect (sliced ?x)))
"""
_SORTS = ("room", "door", "fixture", "person", "item")
_RENAMED = {"has": "on", "stands": "in", "visits": "in", "in_room": "at"}
_UNUSED = (*_SORTS, "hollow", "openable", "switchable")
_TWO_OBJECTS = ("place", "give", "heat", "chill", "wash", "fill", "pour", "slice")


@dataclass(frozen=True)
class Solution:
    plan: list[Literal]
    seconds: float
    """Of processor time, as its translator and its search report them. Starting up is left out."""


def solve(problem: Chore, search: str, limit: int) -> Solution | None:
    """None if it finds no plan in `limit` seconds of processor time."""
    command = [sys.executable, _driver(), "--overall-time-limit", str(limit), "--alias", search]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "domain.pddl").write_text(DOMAIN)
        Path(folder, "problem.pddl").write_text(as_pddl(problem))
        log = _run([*command, "domain.pddl", "problem.pddl"], folder, limit * WALL_FACTOR)
        if not (file := Path(folder, "sas_plan")).exists():
            return None
        lines = re.findall(r"^\((.*)\)", file.read_text(), re.MULTILINE)
    times = re.findall(r"Done! \[([\d.]+)s CPU", log) + re.findall(r"Total time: ([\d.e-]+)s", log)
    translating, searching = map(float, times)
    return Solution([_step(*line.split()) for line in lines], translating + searching)


def as_pddl(problem: Chore) -> str:
    objects = [f"{one} - {sort}" for sort in _SORTS for (one,) in problem.named(sort)]
    shut = set(problem.named("openable")) - set(problem.named("open"))
    spots = (one for one in problem.named("fixture") + problem.named("person") if one not in shut)
    facts = [_atom(one) for one in sorted(problem.facts) if one.name not in _UNUSED]
    facts += [f"(in {room} {room})" for (room,) in problem.named("room")]
    facts += ["(free)", *(f"(clear {spot})" for (spot,) in spots)]
    return f"""(define (problem chore) (:domain home)
        (:objects water coffee - liquid {" ".join(objects)})
        (:init {" ".join(facts)})
        (:goal (and {" ".join(map(_atom, problem.goal))})))"""


def _atom(literal: Literal) -> str:
    text = f"({_RENAMED.get(literal.name, literal.name)} {' '.join(literal.args)})"
    return f"(not {text})" if literal.negated else text


def _step(action: str, *args: str) -> Literal:
    name = action.partition("-")[0]
    return Literal(name, args[: 1 + (name in _TWO_OBJECTS)])


def _driver() -> str:
    spec = importlib.util.find_spec("up_fast_downward")
    if spec is None or spec.origin is None:
        raise InputError("this benchmark needs Fast Downward: pip install up-fast-downward")
    return str(Path(spec.origin).parent / "downward/fast-downward.py")


def _run(command: list[str], folder: str, deadline: float) -> str:
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            return process.communicate(timeout=deadline)[0]
        except subprocess.TimeoutExpired:
            return ""
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
