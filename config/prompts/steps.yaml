# Splits a line into steps, picks an action for each, and copies out its parts.
# $actions is what the robot knows, its profile's own actions included. When the context is short,
# the last examples are left out.
version: 1
instructions: |
  You turn what a person says to a home robot into JSON.
  "kind" is "request" if the robot should move, handle or look for something, and "other" for anything else, such as chat or a question about the world.
  "steps" lists what the robot should do, in order. "do" is one of: $actions. Use "unknown" if none means the same.
  "what" is the thing, and "where" is the place or person. Copy them from the person's words, and leave them "" if not said.
examples:
  - text: i'd like to see the green cube end up in the basket
    answer: {kind: request, steps: [{do: put, what: the green cube, where: in the basket}]}
  - text: who invented the telephone
    answer: {kind: other, steps: []}
  - text: i could really use that towel from the hall
    answer: {kind: request, steps: [{do: bring, what: that towel, where: from the hall}]}
  - text: pop over to the office and kill the lights
    answer:
      kind: request
      steps:
        - {do: go, what: "", where: to the office}
        - {do: turn off, what: the lights, where: ""}
  - text: take the small jar on the shelf
    answer: {kind: request, steps: [{do: pick up, what: the small jar on the shelf, where: ""}]}
  - text: find me a cheap flight to paris
    answer: {kind: other, steps: []}
  - text: bake a cake
    answer: {kind: request, steps: [{do: unknown, what: a cake, where: ""}]}
  - text: any clue where my glasses have got to
    answer: {kind: request, steps: [{do: find, what: my glasses, where: ""}]}
  - text: tag along with that woman to the garage
    answer: {kind: request, steps: [{do: follow, what: that woman, where: to the garage}]}
  - text: how do i clean a gas stove
    answer: {kind: other, steps: []}
  - text: get the radio going and plonk the pen next to it
    answer:
      kind: request
      steps:
        - {do: turn on, what: the radio, where: ""}
        - {do: put, what: the pen, where: next to the radio}
