# What the agent can do in an ALFWorld game. docs/reference/domains.md describes the language.
version: 1

sorts:
  fixture: []  # The game's receptacles.
  item: []
  liquid: [water]
  thing: [fixture, item]
  word: []

statics:
  stores: [fixture]
  openable: [fixture]  # Known once the robot has been there.
  heats: [fixture]
  chills: [fixture]
  washes: [fixture]
  lamp: [item]
  blade: [item]

fluents:
  at: [fixture]
  holding: [item]
  on: [item, fixture]
  open: [fixture]
  running: [item]
  hot: [item]
  cold: [item]
  clean: [item]
  contains: [item, liquid]
  sliced: [item]
  examined: [item]

defined:
  within: [item, fixture]
  shut: [fixture]
  near: [thing]
  located: [thing]
  in_view: [fixture]

links: [on, holding, at]
details: [at, near, open, shut, in_view]

constraints:
  - within(X, P) if on(X, P)
  - shut(P) if openable(P), not open(P)
  - near(P) if at(P)
  - near(X) if on(X, P), at(P)
  - near(X) if holding(X)
  - located(P) if fixture(P)
  - located(X) if on(X, P)
  - located(X) if holding(X)
  - in_view(P) if at(P), not shut(P)
  - not on(X, P) if holding(X)

actions:
  approach:
    parameters: {P: fixture}
    says: going to the {P}
    causes: [at(P), "not at(Q) if at(Q)"]
    impossible:
      at(P): I am at the {P}

  pick:
    parameters: {X: item}
    says: picking up the {X}
    causes: [holding(X)]
    impossible:
      lamp(X): the {X} cannot be lifted
      holding(Y): I am holding the {Y}
      not near(X): the {X} is out of my reach
      on(X, P), shut(P): the {X} is shut in the {P}

  place:
    parameters: {X: item, P: fixture}
    says: moving the {X} to the {P}
    causes: ["on(X, P)", not holding(X)]
    impossible:
      not holding(X): I am not holding the {X}
      not at(P): the {P} is out of my reach
      shut(P): the {P} is shut

  open:
    parameters: {P: fixture}
    says: opening the {P}
    causes: [open(P)]
    impossible:
      at(P), not openable(P): the {P} does not open
      open(P): the {P} is open
      not at(P): the {P} is out of my reach

  close:
    parameters: {P: fixture}
    says: closing the {P}
    causes: [not open(P)]
    impossible:
      not open(P): the {P} is not open
      not at(P): the {P} is out of my reach

  switch_on:
    parameters: {X: item}
    says: switching on the {X}
    causes: [running(X)]
    impossible:
      not lamp(X): the {X} has no switch
      running(X): the {X} is on
      not near(X): the {X} is out of my reach

  # No other action depends on any of those below.
  heat:
    parameters: {X: item, F: fixture}
    says: heating the {X} in the {F}
    irreversible: true
    causes: [hot(X), not cold(X)]
    impossible:
      not heats(F): the {F} heats nothing
      not holding(X): I am not holding the {X}
      not at(F): the {F} is out of my reach

  chill:
    parameters: {X: item, F: fixture}
    says: chilling the {X} in the {F}
    irreversible: true
    causes: [cold(X), not hot(X)]
    impossible:
      not chills(F): the {F} chills nothing
      not holding(X): I am not holding the {X}
      not at(F): the {F} is out of my reach

  wash:
    parameters: {X: item, F: fixture}
    says: washing the {X} in the {F}
    irreversible: true
    causes: [clean(X), "contains(X, water)"]  # People tell of a rinsed cup as one with water in it.
    impossible:
      not washes(F): nothing can be washed in the {F}
      not holding(X): I am not holding the {X}
      not at(F): the {F} is out of my reach

  slice:
    parameters: {X: item, K: item}
    says: slicing the {X} with the {K}
    irreversible: true
    causes: [sliced(X)]
    impossible:
      not blade(K): the {K} does not cut
      X = K: the {K} cannot cut itself
      not holding(K): I am not holding the {K}
      not near(X): the {X} is out of my reach

  examine:
    parameters: {X: item, L: item}
    says: examining the {X} under the {L}
    causes: [examined(X)]
    impossible:
      not lamp(L): the {L} gives no light
      not holding(X): I am not holding the {X}
      not near(L): the {L} is too far away
      not running(L): the {L} is off

  # These two hand the game a command as it is worded. What comes of it is unknown, so no plan has
  # them: only a learned task does.
  command:
    parameters: {V: word, X: thing}
    says: trying to {V} the {X}
    irreversible: true
    impossible:
      not near(X): the {X} is out of my reach

  command_with:
    parameters: {V: word, X: thing, W: word, Y: thing}
    says: trying to {V} the {X} {W} the {Y}
    irreversible: true
    impossible:
      not near(X): the {X} is out of my reach
      not near(Y): the {Y} is out of my reach

needs:
  hot(X): heats(F)
  cold(X): chills(F)
  clean(X): washes(F)
  contains(X, L): washes(F)
  sliced(X): blade(K)
  examined(X): lamp(L)

commands:
  pick: {holding(X): "pick up the {X}"}
  put: {"on(X, P)": "put the {X} on the {P}"}
  release: {not holding(X): "put down the {X}"}
  go: {near(P): "go to the {P}"}
  find: {located(X): "find the {X}"}
  open: {open(X): "open the {X}"}
  close: {not open(X): "close the {X}"}
  toggle on: {running(X): "switch on the {X}"}
  heat: {hot(X): "heat the {X}"}
  freeze: {cold(X): "chill the {X}"}
  clean: {clean(X): "wash the {X}"}
  fill: {"contains(X, water)": "run water into the {X}"}
  slice: {"did_slice(X, T)": "slice the {X} with the {T}", sliced(X): "slice the {X}"}
  scan: {"did_examine(X, T)": "examine the {X} under the {T}", examined(X): "examine the {X}"}

qualities:
  hot, warm, heated, warmed, cooked, microwaved, baked, boiled: hot(X)
  cold, cool, cooled, chilled, frozen, refrigerated: cold(X)
  clean, cleaned, washed, rinsed, wet: clean(X)
  filled, full: contains(X, water)
  of: contains(X, T)
  sliced, cut, chopped: sliced(X)
  open: open(X)
  closed, shut: not open(X)

tells:
  holding(X): I am holding the {X}
  not holding(X): I have put down the {X}
  on(X, P): the {X} is on the {P}
  near(X): I am at the {X}
  at(X): I am at the {X}
  open(X): the {X} is open
  not open(X): the {X} is closed
  running(X): the {X} is on
  hot(X): the {X} is hot
  cold(X): the {X} is cold
  clean(X): the {X} is clean
  contains(X, L): the {X} has {L} in it
  sliced(X): the {X} is sliced
  examined(X): I have examined the {X}
