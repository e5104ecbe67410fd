# What an arm on a base can do among rooms. docs/reference/domains.md describes the language.
version: 1
sorts:
  room: []
  fixture: []  # Furniture, and places that have only a name.
  item: []
  person: []
  side: [left, right]
  word: []     # An angle or a distance.
  stop: [fixture, person]  # The robot can stand at these.
  place: [fixture, item]
  thing: [room, fixture, item, person]
statics:
  adjoins: [room, room]  # Listed in both directions.
  stands: [fixture, room]
  stores: [place]        # Things can be put in it or on it.
  hollow: [place]
  graspable: [item]
fluents:
  in_room: [room]
  at: [stop]
  surveyed: [room]  # It has just looked all round it.
  holding: [item]
  on: [item, place]
  has: [item, person]
  visits: [person, room]
defined:
  within: [item, place]
  carried: [item]
  shut: [place]      # Nothing is, as it opens nothing.
  here: [thing]      # In the robot's room.
  near: [thing]      # Where it is parked.
  adjoining: [room]
  located: [thing]   # The robot knows where it is.
  in_view: [thing]   # The robot can see all that is there.
details: [in_room, at]
constraints:
  - within(X, P) if on(X, P)
  - within(X, Q) if on(X, P), within(P, Q)
  - carried(X) if holding(X)
  - here(R) if in_room(R)
  - here(F) if stands(F, R), in_room(R)
  - here(U) if visits(U, R), in_room(R)
  - here(X) if on(X, P), here(P)
  - here(X) if has(X, U), here(U)
  - here(X) if holding(X)
  - near(S) if at(S)
  - near(R) if in_room(R)
  - near(X) if on(X, P), near(P)
  - near(X) if has(X, U), at(U)
  - near(X) if holding(X)
  - adjoining(S) if adjoins(R, S), in_room(R)
  - located(X) if room(X)
  - located(X) if fixture(X)
  - located(U) if visits(U, R)
  - located(X) if on(X, P), located(P)
  - located(X) if has(X, U), located(U)
  - located(X) if holding(X)
  - in_view(R) if surveyed(R), in_room(R)
  - in_view(F) if at(F), fixture(F)
  - not on(X, P) if holding(X)
  - not has(X, U) if holding(X)

actions:
  enter:
    parameters: {R: room}
    says: going to the {R}
    verbs: [go]
    causes: [in_room(R), "not in_room(S) if in_room(S)", "not at(S) if at(S)", not surveyed(R)]
    impossible:
      in_room(R): I am in the {R}
      not adjoining(R): I know of no way from here to the {R}
  approach:
    parameters: {S: stop}
    says: going to the {S}
    verbs: [go]
    causes: [at(S), "not at(T) if at(T)"]
    impossible:
      at(S): I am at the {S}
      not here(S): the {S} is in another room
  survey:
    parameters: {R: room}
    says: looking round the {R}
    causes: [surveyed(R), "not at(T) if at(T)"]
    impossible:
      not in_room(R): the {R} is another room
  turn:
    parameters: {S: side, A: word}
    says: turning {S} by {A}
    only_for: [did_turn]
    causes: ["not at(T) if at(T)"]
  face:
    parameters: {X: thing}
    says: turning to the {X}
    only_for: [did_face]
    causes: ["not at(T) if at(T)"]
    impossible:
      not here(X): the {X} is in another room
      holding(X): I am holding the {X}
  advance:
    parameters: {D: word}
    says: moving forward by {D}
    verbs: [go]
    only_for: [did_advance]
    causes: ["not at(T) if at(T)"]
  retreat:
    parameters: {D: word}
    says: moving back by {D}
    verbs: [go]
    only_for: [did_retreat]
    causes: ["not at(T) if at(T)"]
  pick:
    parameters: {X: item}
    says: picking up the {X}
    offers: {X: "bring you the {X}"}
    causes: [holding(X)]
    impossible:
      not graspable(X): the {X} does not fit my fingers
      holding(Y): I am holding the {Y}
      on(Y, X): the {Y} is on the {X}
      not here(X): the {X} is in another room
      not near(X): the {X} is out of my reach
  place:
    parameters: {X: item, P: place}
    says: moving the {X} to the {P}
    offers: {P: "put something there"}
    causes: ["on(X, P)", not holding(X)]
    impossible:
      not stores(P): nothing can be put on the {P}
      X = P: the {X} cannot go on itself
      not holding(X): I am not holding the {X}
      not here(P): the {P} is in another room
      not near(P): the {P} is out of my reach
    avoid: [item(P)]
  give:
    parameters: {X: item, U: person}
    says: handing over the {X}
    causes: ["has(X, U)", not holding(X)]
    impossible:
      not holding(X): I am not holding the {X}
      not here(U): the {U} is in another room
      not at(U): the {U} is out of my reach
    avoid: [person(U), item(X)]  # Twice, as a table is the better place to leave something.
  scan:
    parameters: {X: thing}
    says: inspecting the {X}
    impossible:
      not here(X): the {X} is in another room
      not near(X): the {X} is too far away
      room(X), not surveyed(X): I have not looked round the {X}

events:  # What others do, unseen. A surprise is explained by as few of these as will do.
  moved:
    parameters: {X: item, P: place}
    says: someone moved the {X} to the {P}
    causes: ["on(X, P)", "not on(X, Q) if on(X, Q), P != Q", "not has(X, U) if has(X, U)"]
    impossible: {holding(X): I am holding it, not stores(P): it holds nothing}
  taken:
    parameters: {X: item}
    says: someone took the {X} away
    causes: ["not on(X, Q) if on(X, Q)", "not has(X, U) if has(X, U)"]
  walked:
    parameters: {U: person, R: room}
    says: the {U} went to the {R}
    causes: ["visits(U, R)", "not visits(U, S) if visits(U, S), R != S"]
  left:
    parameters: {U: person}
    says: the {U} walked off
    causes: ["not visits(U, S) if visits(U, S)"]

commands:
  pick: {holding(X): "pick up the {X}"}
  put: {"on(X, P)": "put the {X} on the {P}"}
  release: {not holding(X): "put down the {X}"}
  give: {"has(X, U)": "bring the {U} the {X}"}
  go: {near(P): "go to the {P}"}
  go forward: {did_advance(T) if word(T): "move forward by {T}"}
  go backward: {did_retreat(T) if word(T): "move back by {T}"}
  turn left: {"did_turn(left, T) if word(T)": "turn left by {T}"}
  turn right: {"did_turn(right, T) if word(T)": "turn right by {T}"}
  face: {did_face(X): "turn to the {X}"}
  follow: {at(X): "come to the {X}"}
  abandon: {not here(X): "leave the {X} unattended"}
  abandon room: {not here(X): "leave the {X}"}
  scan: {did_scan(X): "inspect the {X}"}
  find: {did_scan(X): "find the {X}"}

tells:
  holding(X): I am holding the {X}
  not holding(X): I have put down the {X}
  on(X, P): the {X} is on the {P}
  has(X, U): the {U} has the {X}
  visits(U, R): the {U} is in the {R}
  in_room(R): I am in the {R}
  near(X): I am at the {X}
  at(X): I am beside the {X}
  not here(X): I have left the {X}
  did_turn(S, A): I have turned {S} by {A}
  did_face(X): I am facing the {X}
  did_advance(D): I have moved forward by {D}
  did_retreat(D): I have moved back by {D}
