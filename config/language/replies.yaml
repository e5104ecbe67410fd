# What the robot says, by dialogue act. It takes turns with the wordings of a reply, and fills the
# gaps in braces. `tone` (glad or sorry) colours the voice.
version: 1

acts:
  welcome:
    welcome: {say: ["Hello. What shall I do?", "Hello. I am ready when you are."]}
    blind: {tone: sorry, say: ["I cannot see yet: {reason}."]}

  ask_for_instruction:
    what_next: {say: ["What next?", "What shall I do now?", "Anything else?"]}
    what_with: {say: ["What should I do with {thing}?", "What do you want done with {thing}?"]}

    how: {say: ["How do I {task}?", "Tell me how to {task}."]}
    next_step:
      say:
        - To {task}, what comes next? Say "that's all" if nothing does.
        - What comes next, to {task}?
        - And then, to {task}?
    watching: {say: ['I am watching. Say "done" when you have finished.']}

  clarify_instruction:
    in_its_place: {say: ['Shall I undo the last step, and "{sentence}" in its place?']}
    always_the_same: {say: ['Is it always {things}, whenever I "{task}"?']}
    needed_by: {say: ['I need "{task}" for {callers}, and would have to ask how. Shall I forget it all the same?']}
    not_understood: {tone: sorry, say: ["Sorry, {reason}.", "I am sorry, but {reason}."]}
    detail: {say: ["{question}"]}
    read_back: {say: ['Do you mean "{sentence}"?', 'I understood "{sentence}". Is that right?']}
    may_keep: {say: ['The rule would be "{rule}". Shall I keep it?']}
    rule_guessed: {say: ["This is a guess, as I {liberties}."]}
    may_drop: {say: ["Shall I stop keeping {rules}?"]}
    rule_clashes: {say: ["That clashes with {others}. Together they rule out {lost}."]}

  object_confirm:
    does_it_fit: {say: ["{Reason}. Does it?"]}
    which: {say: ["Which {name} do you mean: {options}?", "Which {name}: {options}?"]}
    which_number:
      say:
        - Which {name} do you mean? I have numbered them 1 to {count} from the {start}. Say a number, or describe it.
        - I see {count} that fit. Which {name}? They are numbered 1 to {count} from the {start}, so you can say a number.
    none_of_them: {say: ["That is none of them.", "None of them fits that."]}

  find_confirm:
    did_you_mean: {say: ["I don't see {missing}. Did you mean {found}?", "I can't find {missing}. Do you mean {found}?"]}
    substitute: {tone: sorry, say: ["{Reason}. Shall I {plan} instead?", "{Reason}. I could {plan} instead. Shall I?"]}

  cannot_perform:
    refused: {tone: sorry, say: ["I can't do that: {reason}.", "I am afraid I can't: {reason}."]}
    failed: {tone: sorry, say: ["I couldn't finish: {reason}.", "That did not work: {reason}."]}
    halted: {tone: sorry, say: ["I cannot move: {reason}."]}
    unconfirmed: {tone: sorry, say: ['{Reason}. Use the emergency stop if need be. I will send nothing until you say "resume".']}
    plainly: {tone: sorry, say: ["{Reason}."]}
    idea_failed: {tone: sorry, say: ["I could not also {idea}: {reason}."]}
    rule_unmet: {tone: sorry, say: ["I can find no way to do what {rule} asks for."]}
    no_record: {tone: sorry, say: ["I could not keep a record of this: {reason}."]}

  action_to_perform:
    will_do: {say: ["I will {plan}.", "All right, I will {plan}.", "I am going to {plan}."]}
    may_move: {say: ["{Reason}. Is everyone clear of it, and may I move?"]}
    will_also: {say: ['I will {plan}. I expect that you want me to {idea} too, and will unless you say "no" within {seconds} seconds.']}
    may_also: {say: ['I will {plan}. Shall I {idea} too? That cannot be undone, so I will only if you say "yes" within {seconds} seconds.']}
    waiting: {say: ["I am waiting until {condition}."]}
    may_undo: {say: ["To {verb} {lines}, I will have to move {things}. Shall I?"]}
    may_try: {say: ["I would try to {plan}. Shall I?"]}
    long_plan: {say: ["That takes {steps} steps. Shall I go ahead?"]}

  action_performed:
    done: {tone: glad, say: ["Done: {result}.", "That is done: {result}.", "Finished: {result}."]}
    already: {say: ["Nothing to do: {result}."]}

  learning:
    learned: {tone: glad, say: ["I have learned this: {account}.", "Now I know it. {Account}."]}
    relearned: {tone: glad, say: ['I have learned it anew: {account}. Say "undo" for the old way.']}
    generalised: {say: ["It will work with something else in place of {things}."]}
    also_called: {say: ['You can also say "{name}".']}
    known_already: {say: ["I know how to {task}, and what you teach me now will take its place."]}
    no_method: {say: ["None of the ways that I know to {task} applies here."]}
    no_steps: {say: ["I was given no steps, so I have not learned to {task}."]}
    nothing_shown: {tone: sorry, say: ["I saw nothing go in, on or next to anything else, so I have not learned to {task}."]}
    cancelled: {say: ["All right, I will not learn to {task}."]}
    no_lesson: {say: ["All right. No lesson is under way."]}
    lesson_help: {say: ['Say "undo" to take back a step, "that''s all" to end the lesson, or "cancel" to drop it.']}
    attempted: {say: ['That is my attempt. Say "that''s all" to keep it, or "undo" to take back a step.']}
    no_attempt: {tone: sorry, say: ["I could not work it out."]}
    changed: {say: ["I have changed it. {Account}."]}
    renamed: {say: ['"{Old}" is now called "{new}".']}
    forgotten: {say: ["I have forgotten how to {task}."]}
    undone: {say: ["I have taken back {lines}."]}
    redone: {say: ["I have brought back {lines}."]}
    rule_kept: {say: ['From now on I keep the rule "{rule}".']}
    rule_known: {say: ['I already keep the rule "{rule}".']}
    rule_dropped: {say: ["I no longer keep {rules}."]}
    rules: {say: ["Your rules are: {rules}."]}
    no_rules: {say: ["You have given me no rules."]}
    no_defaults: {say: ["I keep no safety rules here."]}
    more_rules: {say: ['I also keep {count} safety rules. Ask "what are the safety rules?" to hear them.']}
    default_rules: {say: ["The safety rules are: {rules}."]}
    shown: {tone: glad, say: ["I will remember that {fact}.", "Now I know that {fact}."]}
    view_added: {tone: glad, say: ["I now have another view of {name}."]}
    looks_different: {say: ['I did not recognise it. If it is not the one that I knew, say "no, this is {name}".']}
    takes_its_place: {say: ['It takes the place of the one that I knew. Say "undo" for that one.']}
    shown_things: {say: ["I have been shown {things}."]}
    nothing_was_shown: {say: ['Nobody has shown me a thing yet. Put one on the table, and say "this is my mug".']}
    unnamed: {say: ["I have forgotten which place is the {name}."]}
    unshown: {say: ["I have forgotten what I was shown as {names}."]}
    known_tasks: {say: ["I have been taught {tasks}."]}
    no_tasks: {say: ['Nobody has taught me a task yet. {abilities} Say "I want to teach you" to begin.']}

  acknowledgement:
    all_right: {say: ["All right.", "Very well."]}
    left: {say: ["All right, I'll leave it.", "Very well, I won't."]}
    stopped: {say: ["Stopped."]}
    still: {say: ["Stopped. I am not moving."]}
    dropped: {say: ['I have dropped "{line}" as well.']}
    idle: {say: ["I am ready, and have nothing unfinished to go on with."]}
    forbidden: {say: ['All right, I am doing nothing. To make that a rule, begin with "never".']}
    noted: {say: ["I will remember that {fact}.", "Noted: {fact}."]}
    own_on: {say: ["From now on I will think ahead. I will say what I have in mind, and wait a moment for a no."]}
    own_off: {say: ["From now on I will do only what I am told."]}
    no_idea: {say: ["I can think of nothing like that, so I will do only what you asked."]}
    greeting: {tone: glad, say: ["Hello.", "Hello there."]}
    thanks: {tone: glad, say: ["My pleasure.", "Glad to help."]}
    farewell: {say: ["Goodbye.", "See you later."]}
    wellbeing: {tone: glad, say: ["I am well, and ready to work.", "All is well here."]}
    apology: {say: ["No harm done.", "That is all right."]}
    rude: {tone: sorry, say: ["I am sorry that it is going badly. Tell me what you need, and I will try."]}

  self_capability:
    help: {say: ['{abilities} Try "{example}" or "what do you see?". Name a new task, and I will ask you how. Say "undo" to take something back, and "stop" to stop me.']}
    identity: {say: ["I am Tutee, a robot. Tell me what to pick up, or where to put it."]}
    off_topic: {tone: sorry, say: ["Sorry, {reason}. {abilities}", "I am afraid {reason}."]}

  task_information:
    answer: {say: ["{answer}"]}

  point_to_help:
    see_help: {say: ['Say "help" for what I can do.', 'You can ask "what can you do?" or "what do you see?".']}

  low_level_action:
    step_by_step: {say: ['It may help to go one step at a time, as in "{example}".', 'Try a short command, such as "{example}".']}

  commonsense_prompt:
    suggestion: {say: ['At this point you have said "{line}" before.', 'Perhaps "{line}", as last time?']}
    instead: {say: ["I could {offers}.", "I can {offers}, if you like."]}
    whereabouts: {say: ["{answer}"]}
    expectation: {say: ["I expect that you want me to {idea}.", "You often have me {idea} at this point."]}
    tell_me_where: {say: ['If you tell me where it is, and say "try again", I will look there.']}
    make_room: {say: ['If you move {things} away and say "try again", I will go on.']}
    bring_nearer: {say: ["If you move it nearer to me, I will try."]}
