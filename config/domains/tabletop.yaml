# What an arm can do at a table. docs/reference/domains.md describes the language.
version: 1

sorts:  # Each lists its constants and the sorts that it includes. Belief adds the things.
  thing: []
  place: [thing, table]
  side: [any, left, right, front, behind]

statics:
  graspable: [thing]
  reachable: [thing]
  hollow: [thing]
  roomy: [thing]        # Several things fit on it.
  level: [thing]
  fits: [thing, thing]  # The first is small enough to go in the second.
  full: [thing]

fluents:
  on: [thing, place]
  holding: [thing]
  beside: [thing, side, thing]
  obstructs: [thing, thing]  # The first leaves the hand no room at the second.
  crowds: [thing, thing]     # The first takes up the room beside the second.

defined:
  within: [thing, thing]  # On it, or on something that is.

location: [reachable]  # A condition with one of these is about where something is.

constraints:
  - within(X, Y) if on(X, Y)
  - within(X, Z) if on(X, Y), within(Y, Z)
  - not on(X, P) if holding(X)
  - not beside(X, S, Y) if holding(X)
  - not beside(X, S, Y) if holding(Y)
  - not obstructs(X, Y) if holding(X)
  - not crowds(X, Y) if holding(X)

actions:
  pick:
    parameters: {X: thing}
    says: picking up the {X}
    verbs: [pick]
    offers: {X: "pick up the {X}"}
    causes: [holding(X)]
    impossible:
      not reachable(X): the {X} is out of my reach
      not graspable(X): the {X} is too wide or too flat for my gripper
      holding(Y): I am holding the {Y}
      on(Y, X): the {Y} is on the {X}
      obstructs(Y, X): the {Y} is in the way

  place:
    parameters: {X: thing, P: place}
    says: moving the {X} to the {P}
    verbs: [put, stack, release, return]
    offers: {P: "move something to the {P}"}
    causes: ["on(X, P)", not holding(X)]
    impossible:
      not holding(X): I am not holding the {X}
      X = P: the {X} cannot go on itself
      thing(P), not reachable(P): the {P} is out of my reach
      thing(P), not level(P): nothing would stay on the {P}
      hollow(P), not fits(X, P): the {X} does not fit in the {P}
      full(P): there is no room left at the {P}
      on(Y, P), thing(P), not roomy(P): the {Y} is on the {P}
      obstructs(Y, P): the {Y} is in the way
    avoid:  # Of two plans of one length, it takes the one that does these less.
      - thing(P)
      - thing(P), not roomy(P)

  place_beside:
    parameters: {X: thing, S: side, Y: thing}
    says: moving the {X} beside the {Y}
    causes: ["beside(X, S, Y)", "on(X, table)", not holding(X)]
    impossible:
      not holding(X): I am not holding the {X}
      X = Y: the {X} cannot go beside itself
      not reachable(Y): the {Y} is out of my reach
      crowds(Z, Y): the {Z} is in the way
    avoid: [thing(Y)]
