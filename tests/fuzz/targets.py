"""What is fuzzed. `feed` says whether it took the input, and lets only a crash escape."""

import ast
import re
from contextlib import suppress
from pathlib import Path

from rclpy.serialization import deserialize_message, serialize_message

from tutee_core.clock import never
from tutee_core.errors import InputError, RequestError
from tutee_core.language import showing
from tutee_core.language.intake import Intake
from tutee_core.language.intents import IntentKind
from tutee_core.language.parser import Parser
from tutee_core.language.phrases import UnreadableError
from tutee_core.language.verbal import sentence_for
from tutee_core.memory.store import Store
from tutee_core.messages import Literal
from tutee_core.paths import config_dir
from tutee_core.planning.diagnosis import Moment, diagnose
from tutee_core.planning.domain import Domain, load_domain
from tutee_core.planning.planner import Planner
from tutee_core.planning.solver import Rules, Solver
from tutee_core.routines import Method, Routine
from tutee_core.rules import monitor, requests
from tutee_core.rules.atoms import Atoms
from tutee_core.rules.classes import Lexicon
from tutee_core.rules.conflicts import Conflicts
from tutee_core.rules.english.reader import RuleReader
from tutee_core.rules.english.spotting import sounds_like_rule
from tutee_core.rules.hazards import load_hazards
from tutee_core.rules.rule import parse_rule
from tutee_core.settings import IntakeSettings
from tutee_core.tasks import Kind
from tutee_core.teaching import lessons, taskfile, telling
from tutee_core.teaching.index import Index
from tutee_core.teaching.legibility import Legibility
from tutee_core.teaching.library import Library
from tutee_core.teaching.reading import Reading
from tutee_core.teaching.running import Argument, Run
from tutee_core.teaching.segmenting import Segmenter
from tutee_core.teaching.soundness import problem
from tutee_core.vocabulary import load_vocabulary
from tutee_nodes.convert import intent_from_ros, intent_to_ros, routine_from_ros, routine_to_ros

ROOT = Path(__file__).parents[2]


def _strings(*patterns):
    """Those that are written out in some of the repository's Python."""
    trees = (ast.parse(file.read_text()) for one in patterns for file in sorted(ROOT.glob(one)))
    values = (getattr(node, "value", None) for tree in trees for node in ast.walk(tree))
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))


def _sentences(*patterns):
    lines = (line.strip() for text in _strings(*patterns) for line in text.splitlines())
    return [line for line in lines if " " in line and len(line) < 300]


def _words_in(*patterns):
    texts = (file.read_text() for one in patterns for file in ROOT.glob(one))
    return {word for text in texts for word in re.findall(r"\b[a-z_]+\b", text)}


def _line(data):
    """As ROS can carry it."""
    return data.decode(errors="ignore").replace("\0", " ")


def _sent(message):
    return deserialize_message(serialize_message(message), type(message))


def _reading(name, library):
    parser = Parser(vocabulary := load_vocabulary(name), {})
    return parser, Reading(parser, library, vocabulary, lambda _: True)


class Utterances:
    """From intake to the intent's message, and each reading that the dialogue tries on a line."""

    longest = 1100

    def __init__(self, folder):
        library = Library(Store(str(folder / "home")))
        for routine in taskfile.load(_written(folder, Tasks.example().encode())):
            library.index.add(routine)
        self._worlds = [_reading(name, library) for name in ("tabletop", "home")]

    def seeds(self):
        names = "language", "lessons", "showing", "teaching", "conversation", "home"
        lines = _sentences(*(f"tests/test_{name}.py" for name in names))
        return [*lines, "to stow {thing}, put {thing} in the bowl"]

    def words(self):
        sources = "directives", "showing", "chunks", "tokens", "lexicon"
        return _words_in(
            "config/language/english.txt",
            "config/vocabularies/[ht]*.yaml",
            *(f"tutee_core/language/{name}.py" for name in sources),
        )

    def feed(self, data):
        (parser, reading), heard = self._worlds[len(data) % 2], []
        Intake(IntakeSettings(), lambda _: None, heard.append).hear(_line(data))
        intent, text = parser.parse(heard[0]), heard[0].text
        assert intent_from_ros(_sent(intent_to_ros(intent))) == intent
        if intent.kind == IntentKind.COMMAND:
            sentence_for(intent.frames)
        for read in (showing.readings, requests.asked, sounds_like_rule):
            read(text)
        if intent.kind == IntentKind.TASK:
            reading.guess(text)
        with suppress(UnreadableError):
            steps = Segmenter(reading).readable(intent.directive.words or text)
            lesson = lessons.begin(
                intent.directive.task or "stow the red block",
                reading,
                lambda words: Argument(reading.phrases(words), words),
            )
            lesson.steps = lesson.generalised(steps, reading, lambda _: ())
            routine = Routine(lesson.final_heading(), (Method(tuple(lesson.steps)),))
            if not problem([routine]):
                telling.account(routine)
        return intent.kind not in (IntentKind.UNKNOWN, IntentKind.OFF_TOPIC)


class RuleLines:
    """English or a formula, through the checks before a rule is kept, to its stored monitor."""

    longest = 1000

    def __init__(self, _):
        self._hazards, self._worlds = load_hazards(), []
        for name in ("tabletop", "home", "home"):
            domain, vocabulary = load_domain(name), load_vocabulary(name)
            conflicts = Conflicts(Atoms(domain), Lexicon(domain, vocabulary, self._hazards))
            self._worlds.append((RuleReader(domain, vocabulary, self._hazards), conflicts))

    def seeds(self):
        lines = _sentences(
            "tests/test_rule*.py", "tests/test_hazards.py", "tutee_core/bench/shield.py"
        )
        return lines + [rule.text for rule in self._hazards.rules]

    def words(self):
        signs = {*"G F X X[!] U W R M xor <-> -> & | ! forall".split(), "<-> X pick(cup)"}
        return signs | _words_in("config/language/rules.txt", "config/domains/home.yaml")

    def feed(self, data):
        (reader, conflicts), text = self._worlds[len(data) % 3], _line(data)
        try:
            rule = reader.guess(requests.asked(text).words or text).rule
            conflicts.require_keepable(rule)
        except InputError:
            return False
        conflicts.find(rule, self._hazards.rules[len(data) % 4 :: 4])
        assert parse_rule(rule.title, rule.text) == rule
        for state in monitor.states(rule.formula):
            assert monitor.from_text(monitor.to_text(state)) == state
        return True


class Domains:
    """An action description, to clingo's programs for states, steps, plans and diagnosis."""

    longest = 4000

    def __init__(self, folder):
        self._folder = folder

    def seeds(self):
        """The smaller shipped ones, and one that has every key and is quicker still."""
        names = "tabletop", "overcooked"
        files = (config_dir() / "domains" / f"{name}.yaml" for name in names)
        return [file.read_text() for file in (*files, Path(__file__).with_name("shed.yaml"))]

    def words(self):
        return _words_in("config/domains/*.yaml", "tutee_core/planning/encoding.py") | {*"XYZT"}

    def feed(self, data):
        try:
            domain = Domain(_written(self._folder, data))
        except InputError:
            return False
        Atoms(domain)
        planner = Planner(domain, timeout=0.5)
        things = [Literal(sort, (f"{sort}{n}",)) for sort in domain.sorts for n in (1, 2)]
        facts = [one for one in things if not domain.sorts[one.name]]
        assumed = planner.assume(facts)
        state = planner.state(facts := [*facts, *assumed])
        members = {one.name: one.args[0] for one in sorted(state) if one.name in domain.sorts}

        def example(name, sorts):
            return Literal(name, tuple(members.get(sort, "nothing") for sort in sorts))

        rules = Rules(planner.levels.fine, [*domain.actions.values()], domain.signatures)
        Solver(rules, planner.scene(facts).facts, never).extend()
        goals = [example(*one) for one in domain.signatures.items() if one[0] not in domain.statics]
        for goal in goals:
            domain.tell(goal, str), domain.remedy(goal, str)
        for name, action in domain.actions.items():
            domain.describe(step := example(name, action.sorts), str)
            with suppress(RequestError):
                planner.require_possible(step, facts, str)
        for goal in goals[len(data) % (len(goals) or 1) :][:1]:
            with suppress(RequestError):
                diagnose(planner, facts, assumed, [Moment(None, (goal,))])
            with suppress(RequestError):
                planner.plan([goal], facts, str)
        return True


class Tasks:
    """A task file, through an import's checks, to its automata, its messages and an export."""

    longest = 4000

    def __init__(self, folder):
        self._folder, self._library = folder, Library(Store(str(folder / "home")))
        self._legibility = Legibility(self._library)

    @staticmethod
    def example():
        page = (ROOT / "docs/reference/tasks.md").read_text()
        return re.search(r"```yaml\n(.*?)```", page, re.S)[1]

    def seeds(self):
        """The files in the docs and the tests, and exports of the tests' lessons."""
        texts = [self.example(), *(one for one in _strings("tests/*.py") if "task:" in one)]
        segmenter = Segmenter(_reading("home", self._library)[1])
        for line in _sentences("tests/test_lessons.py"):
            with suppress(UnreadableError):
                method = Method(tuple(segmenter.readable(line)))
                if any(step.kind != Kind.GOAL for step in method.steps):
                    texts.append(taskfile.dump([Routine("stow {thing}", (method,))]))
        return texts

    def words(self):
        keys = "task also makes steps methods when if then else until do wait each as act".split()
        return {*keys} | _words_in(
            "config/language/english.txt", "tutee_core/teaching/conditions.py"
        )

    def feed(self, data):
        try:
            routines = taskfile.load(_written(self._folder, data))
        except InputError:
            return False
        again = taskfile.load(_written(self._folder, taskfile.dump(routines).encode()))
        assert set(again) == set(routines)
        if problem(routines):
            return False
        self._library.index = Index(routines)
        if any(fault for one in routines for fault in self._legibility.faults(one)):
            return False
        for routine in routines:
            assert routine_from_ros(_sent(routine_to_ros(routine))) == routine
            telling.outline(routine), telling.account(routine)
            Run("", []).enter(routine.methods, {})
        return True


def _written(folder, data):
    (path := folder / "input.yaml").write_bytes(data)
    return path


TARGETS = {"utterances": Utterances, "rules": RuleLines, "domains": Domains, "tasks": Tasks}
