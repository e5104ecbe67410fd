"""The plan and the automaton that people follow a task by."""

from tutee_core.messages import Progress


def test_the_plan_keeps_what_is_done_lights_each_action_and_says_why(flat, tmp_path):
    (scene := tmp_path / "den.yaml").write_text("rooms: {den: {desk: [], drawer: [pen]}}")
    robot, shown = flat(scene), []
    robot.user_says("put the pen on the desk")
    robot.user_says("put the pen in the drawer")
    robot.user_says("close the drawer")
    robot.decision.journal.on_progress = lambda progress: shown.append(progress())

    start = len(robot.events)
    assert robot.user_says("pick up the pen").status == "done"

    begun = [e.text for e in robot.events[start:] if (e.kind, e.status) == ("action", "started")]
    *plans, idle = shown
    assert [plan.stages[plan.current].text for plan in plans] == begun
    assert [stage.text for stage in plans[0].stages] == ["opening the drawer", "picking up the pen"]
    assert [stage.text for stage in plans[-1].stages] == begun
    assert "picking up the pen was not possible" in plans[-1].stages[0].reason
    assert plans[0].stages[-1].then == -1 and idle == Progress()


def test_a_learned_task_shows_its_branches_with_its_gaps_filled(flat, tmp_path):
    (scene := tmp_path / "den.yaml").write_text(
        "rooms: {den: {desk: [pen], shelf: [], drawer: []}}"
    )
    robot, seen = flat(scene), []
    robot.user_says(
        "to shelve something, if the drawer is open put it in the drawer,"
        " otherwise put it on the shelf"
    )
    robot.on_event = lambda event: event.kind == "action" and seen.append(robot.automaton)

    assert robot.user_says("shelve the pen").status == "done"

    test, then, otherwise = seen[-1].stages
    assert seen[-1].title == "shelve the pen"
    assert (test.text, test.test, test.then, test.otherwise) == ("the drawer is open", True, 1, 2)
    assert (then.text, then.then) == ("put the pen in the drawer", -1)
    assert otherwise.text == "put the pen on the shelf" and seen[-1].current == 2
    assert robot.automaton == Progress()
