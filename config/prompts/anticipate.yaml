# Asks for the user's next task. $forms are the goals that the domain's commands have.
version: 1
instructions: |
  A home robot guesses the one task that its user will ask for next. Go by the user's habits. Never choose a task that is done or ruled out. Tasks are written like $forms. Answer in JSON: "next" is the task.
examples:
  - text: |-
      Usually next: has(scarf, you) 4 times; open(window) 1 time
      Now: has(coat, you)
    answer: {next: "has(scarf, you)"}
  - text: |-
      History: has(jam, you); running(radio); on(jar, shelf); has(jam, you); running(radio); on(jar, shelf)
      Now: has(jam, you)
      Not running(radio): it is done or impossible
    answer: {next: "on(jar, shelf)"}
