# docs/install.md describes these targets. `make setup PYTHON=python3.12` chooses the Python.

# An environment made for an installed ROS remembers it in ros.sh, so later shells need not source it.
WITH_ROS := [ ! -f .venv/ros.sh ] || . .venv/ros.sh;
# Set-up leaves standard input and output to the robot.
BOOTSTRAP := $(WITH_ROS) PYTHON='$(PYTHON)' sh tools/python.sh -m tools.bootstrap </dev/null >&2
VENV_PYTHON := $(WITH_ROS) exec .venv/bin/python -P
IN_PARALLEL := -n logical --maxprocesses 4 --dist loadfile

MAKEFLAGS += --no-print-directory
.PHONY: setup deps run test test-vision test-robots fuzz lint acceptance bench bench-data

setup:
	@$(BOOTSTRAP)

# Only the Python libraries, for a colcon workspace.
deps:
	@$(BOOTSTRAP) --workspace

run: setup
	@exec .venv/bin/tutee run $(ARGS)

# The ROS tests start many processes, and so have the cores to themselves.
test: setup
ifdef ARGS
	@$(VENV_PYTHON) -m pytest $(ARGS)
else
	@failed=0; ($(VENV_PYTHON) -m pytest tests/ros) || failed=1; \
	(export OMP_NUM_THREADS=1; $(VENV_PYTHON) -m pytest --ignore tests/ros $(IN_PARALLEL)) && exit $$failed
endif

# The vision models that are too large for `make test`.
test-vision: setup
	.venv/bin/tutee prepare --originals
	@$(VENV_PYTHON) -m pytest -m slow_vision $(ARGS)

# The runs of whole robots that are too long for `make test`.
test-robots: setup
	.venv/bin/tutee prepare --world gazebo
	@$(VENV_PYTHON) -m pytest -m slow_robot $(ARGS)

# Ten minutes of the processor for each parser. The corpus and any faults stay in build/fuzz.
PARSERS ?= utterances rules domains tasks
fuzz: setup
	@for name in $(PARSERS); do \
	  ($(WITH_ROS) exec .venv/bin/python -m tests.fuzz $$name $(ARGS)) || exit; \
	done

# mypy takes a package's name from its folder, so it reads nodes/ through a link.
lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	@mkdir -p build/mypy && ln -sfn ../../nodes build/mypy/tutee_nodes
	.venv/bin/python -P -m mypy tutee_client tutee_core build/mypy/tutee_nodes $(wildcard launch/*.py) tools setup.py

# These scenarios are not part of the repository.
ACCEPTANCE ?= ../shared/acceptance
SCENARIOS ?= basics language reasoning teaching rules
acceptance: setup
	@[ -d $(ACCEPTANCE) ] || { echo 'Skipped: there are no scenarios in $(ACCEPTANCE).'; exit; }; \
	for name in $(SCENARIOS); do \
	  ($(VENV_PYTHON) $(ACCEPTANCE)/play.py $(ACCEPTANCE)/$$name.yaml $(ARGS)) || exit; \
	done

bench: setup
	.venv/bin/tutee bench tabletop $(ARGS)
	.venv/bin/tutee bench tabletop --robot ur5e $(ARGS)
	.venv/bin/tutee bench tabletop --robot so101 $(ARGS)
	.venv/bin/tutee bench tabletop --hard $(ARGS)
	.venv/bin/tutee bench fetch $(ARGS)
	.venv/bin/tutee bench vision $(ARGS)
	.venv/bin/tutee bench latency $(ARGS)
	.venv/bin/tutee bench stop $(ARGS)
	.venv/bin/tutee bench faults $(ARGS)
	.venv/bin/tutee bench soak $(ARGS)
	.venv/bin/tutee bench dialogue $(ARGS)
	.venv/bin/tutee bench household $(ARGS)
	.venv/bin/tutee bench planner $(ARGS)
	.venv/bin/tutee bench routines $(ARGS)
	.venv/bin/tutee bench teaching $(ARGS)
	.venv/bin/tutee bench crashes $(ARGS)
	.venv/bin/tutee bench shield $(ARGS)

# These read public data sets, which are not part of the repository either.
DATA ?= ../shared/data
bench-data: setup
	.venv/bin/tutee bench huric --data $(DATA)/huric $(ARGS)
	.venv/bin/tutee bench offtopic --data $(DATA)/clinc_oos $(ARGS)
	.venv/bin/tutee bench rules --data $(DATA)/lang2ltl $(ARGS)
	.venv/bin/tutee bench hazards --data $(DATA)/safeagentbench $(ARGS)
	.venv/bin/tutee bench photos --data $(DATA)/coco_household $(ARGS)
	.venv/bin/tutee bench masks --data $(DATA)/arc2017_rgbd $(ARGS)
	.venv/bin/tutee bench speech --data $(DATA)/picovoice_speech $(ARGS)
	.venv/bin/tutee bench anticipation --data $(DATA)/homer_plus $(ARGS)
	.venv/bin/tutee bench alfworld --data $(DATA)/alfworld $(ARGS)
	.venv/bin/tutee bench alfworld --goals human --data $(DATA)/alfworld $(ARGS)
	.venv/bin/tutee bench skills --data $(DATA)/alfworld $(ARGS)
