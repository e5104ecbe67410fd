# What a mobile robot with one hand can do in a home. docs/reference/domains.md describes the language.
version: 1

sorts:
  room: []
  door: []
  fixture: []  # Furniture and appliances, which stay where they are.
  item: []
  person: []
  liquid: [water, coffee, tea, milk, juice, wine]
  side: [left, right]
  spot: [fixture, person]  # The robot can stand at these.
  place: [fixture, item]
  object: [door, fixture, item]
  thing: [room, door, fixture, item, person]

statics:
  joins: [door, room, room]  # Listed in both directions.
  stands: [fixture, room]
  stores: [place]            # Things can be put in it or on it.
  hollow: [place]
  openable: [object]
  switchable: [place]
  heats: [fixture]
  chills: [fixture]
  washes: [fixture]
  drains: [place]            # What is poured in it is gone.
  supplies: [fixture, liquid]
  vessel: [item]
  blade: [item]
  sliceable: [item]
  fragile: [place]
  soft: [place]              # It breaks nothing, and nothing breaks on it.
  shelled: [item]

fluents:
  in_room: [room]
  at: [spot]
  holding: [item]
  on: [item, place]
  has: [item, person]
  visits: [person, room]
  open: [object]
  running: [place]
  hot: [item]
  cold: [item]
  dirty: [place]
  sliced: [item]
  broken: [place]
  contains: [item, liquid]
  wet: [place, liquid]
  unlocked: [object]  # These two cannot be seen.
  works: [place]

defined:
  within: [item, place]
  carried: [item]
  shut: [object]
  enclosed: [item]
  here: [thing]      # In the robot's room.
  near: [thing]      # Within its reach, or behind a door that is.
  adjoining: [room]
  passable: [room]
  located: [thing]   # The robot knows where it is.
  in_view: [thing]   # The robot can see all that is there.
  filled: [item]
  stains: [item]     # What is in it is not water.
  gives: [place, liquid]
  got: [place, liquid]  # It has that in it or on it.

details: [in_room, at, open]

constraints:
  - within(X, P) if on(X, P)
  - within(X, Q) if on(X, P), within(P, Q)
  - carried(X) if holding(X)
  - carried(X) if on(X, P), carried(P)
  - shut(P) if openable(P), not open(P)
  - enclosed(X) if within(X, P), shut(P)
  - here(R) if in_room(R)
  - here(F) if stands(F, R), in_room(R)
  - here(U) if visits(U, R), in_room(R)
  - here(D) if joins(D, R, S), in_room(R)
  - here(X) if on(X, P), here(P)
  - here(X) if has(X, U), here(U)
  - here(X) if holding(X)
  - near(S) if at(S)
  - near(R) if in_room(R)
  - near(D) if joins(D, R, S), in_room(R)
  - near(X) if on(X, P), near(P)
  - near(X) if has(X, U), at(U)
  - near(X) if holding(X)
  - adjoining(S) if joins(D, R, S), in_room(R)
  - passable(S) if joins(D, R, S), in_room(R), not shut(D)
  - located(X) if room(X)
  - located(X) if door(X)
  - located(X) if fixture(X)
  - located(U) if visits(U, R)
  - located(X) if on(X, P), located(P)
  - located(X) if has(X, U), located(U)
  - located(X) if holding(X)
  - in_view(R) if in_room(R)
  - in_view(F) if stands(F, R), in_room(R), not shut(F)
  - filled(X) if contains(X, L)
  - stains(X) if contains(X, L), L != water
  - gives(F, L) if supplies(F, L)
  - gives(X, L) if contains(X, L)
  - got(X, L) if contains(X, L)
  - got(P, L) if wet(P, L)
  - not on(X, P) if holding(X)
  - not has(X, U) if holding(X)

defaults:  # Taken to be so, until a failure has no better explanation.
  - unlocked(X) if openable(X)
  - works(X) if switchable(X)

actions:
  enter:
    parameters: {R: room}
    says: going to the {R}
    verbs: [go]
    causes: [in_room(R), "not in_room(S) if in_room(S)", "not at(S) if at(S)"]
    impossible:
      in_room(R): I am in the {R}
      not adjoining(R): no door leads from here to the {R}
      not passable(R): the door to the {R} is shut

  approach:
    parameters: {S: spot}
    says: going to the {S}
    verbs: [go]
    causes: [at(S), "not at(T) if at(T)"]
    impossible:
      at(S): I am at the {S}
      not here(S): the {S} is in another room

  turn:
    parameters: {S: side}
    says: turning {S}
    causes: ["not at(T) if at(T)"]

  advance:
    says: moving forward
    verbs: [go]

  retreat:
    says: moving back
    verbs: [go]
    causes: ["not at(T) if at(T)"]

  pick:
    parameters: {X: item}
    says: picking up the {X}
    offers: {X: "bring you the {X}"}
    causes: [holding(X)]
    impossible:
      holding(Y): I am holding the {Y}
      not here(X): the {X} is in another room
      not near(X): the {X} is out of my reach
      within(X, P), shut(P): the {X} is shut in the {P}

  place:
    parameters: {X: item, P: place}
    says: moving the {X} to the {P}
    offers: {P: "put something there"}
    causes: ["on(X, P)", not holding(X)]
    impossible:
      not stores(P): nothing can be put on the {P}
      X = P: the {X} cannot go on itself
      not holding(X): I am not holding the {X}
      within(P, X): the {P} is on the {X}
      not here(P): the {P} is in another room
      not near(P): the {P} is out of my reach
      shut(P): the {P} is shut
      within(P, Q), shut(Q): the {P} is shut in the {Q}
    avoid: [item(P), hollow(P)]

  give:
    parameters: {X: item, U: person}
    says: handing over the {X}
    causes: ["has(X, U)", not holding(X)]
    impossible:
      not holding(X): I am not holding the {X}
      not here(U): the {U} is in another room
      not at(U): the {U} is out of my reach
    avoid: [person(U), item(X)]  # Twice, as a cupboard is the better place to leave something.

  open:
    parameters: {X: object}
    says: opening the {X}
    offers: {X: "open or close the {X}"}
    causes: [open(X)]
    impossible:
      not openable(X): the {X} does not open
      not unlocked(X): the {X} is locked
      open(X): the {X} is open
      not near(X): the {X} is out of my reach
      running(X), heats(X): the {X} is on

  close:
    parameters: {X: object}
    says: closing the {X}
    causes: [not open(X)]
    impossible:
      not openable(X): the {X} does not close
      not open(X): the {X} is closed
      not near(X): the {X} is out of my reach

  switch_on:
    parameters: {X: place}
    says: switching on the {X}
    verbs: [toggle]
    offers: {X: "switch the {X} on or off"}
    causes: [running(X)]
    impossible:
      not switchable(X): the {X} has no switch
      not works(X): the {X} does not work
      broken(X): the {X} is broken
      running(X): the {X} is on
      not here(X): the {X} is in another room
      not near(X): the {X} is out of my reach
      enclosed(X): the {X} is shut away
      heats(X), open(X): the {X} is open

  switch_off:
    parameters: {X: place}
    says: switching off the {X}
    verbs: [toggle]
    causes: [not running(X)]
    impossible:
      not switchable(X): the {X} has no switch
      not running(X): the {X} is off
      not here(X): the {X} is in another room
      not near(X): the {X} is out of my reach
      enclosed(X): the {X} is shut away

  heat:
    parameters: {X: item, F: fixture}
    says: heating the {X} in the {F}
    irreversible: true
    causes: [hot(X), not cold(X)]
    impossible:
      not heats(F): the {F} heats nothing
      not works(F): the {F} does not work
      not holding(X): I am not holding the {X}
      not here(F): the {F} is in another room
      not at(F): the {F} is out of my reach
      shut(F): the {F} is shut

  chill:
    parameters: {X: item, F: fixture}
    says: chilling the {X} in the {F}
    verbs: [freeze]
    irreversible: true
    causes: [cold(X), not hot(X)]
    impossible:
      not chills(F): the {F} chills nothing
      not holding(X): I am not holding the {X}
      not here(F): the {F} is in another room
      not at(F): the {F} is out of my reach
      shut(F): the {F} is shut

  wash:
    parameters: {X: item, F: fixture}
    says: washing the {X} in the {F}
    verbs: [clean]
    irreversible: true
    causes: [not dirty(X), "not contains(X, L) if contains(X, L)", "not wet(X, L) if wet(X, L)"]
    impossible:
      not washes(F): nothing can be washed in the {F}
      switchable(X): water would ruin the {X}
      not holding(X): I am not holding the {X}
      not here(F): the {F} is in another room
      not at(F): the {F} is out of my reach

  wipe:  # For what cannot go in the sink.
    parameters: {P: place}
    says: wiping the {P}
    verbs: [clean]
    irreversible: true
    causes: [not dirty(P), "not wet(P, L) if wet(P, L)"]
    impossible:
      item(P), not switchable(P): the {P} has to be washed
      holding(Y): I am holding the {Y}
      not here(P): the {P} is in another room
      not near(P): the {P} is out of my reach
      enclosed(P): the {P} is shut away

  soil:
    parameters: {P: place}
    says: dirtying the {P}
    verbs: [dirty]
    irreversible: true
    only_for: [did_soil]
    causes: [dirty(P)]
    impossible:
      not here(P): the {P} is in another room
      not near(P): the {P} is out of my reach
      enclosed(P): the {P} is shut away

  fill:
    parameters: {X: item, F: fixture}
    says: filling the {X} at the {F}
    offers: {X: "fill the {X}"}
    irreversible: true
    causes: ["contains(X, L) if supplies(F, L)"]
    impossible:
      not vessel(X): the {X} holds no liquid
      not supplies(F, water), not supplies(F, coffee), not supplies(F, tea): nothing flows from the {F}
      switchable(F), not works(F): the {F} does not work
      broken(X): the {X} is broken
      filled(X): the {X} is full
      not holding(X): I am not holding the {X}
      not here(F): the {F} is in another room
      not at(F): the {F} is out of my reach

  pour:  # All of it into a vessel or down a drain, and a splash over anything else.
    parameters: {X: item, P: place}
    says: pouring from the {X} into the {P}
    irreversible: true
    causes:
      - contains(P, L) if contains(X, L), vessel(P)
      - not contains(X, L) if contains(X, L), vessel(P)
      - not contains(X, L) if contains(X, L), drains(P)
      - wet(P, L) if contains(X, L), not vessel(P)
      - dirty(P) if contains(X, L), L != water, not vessel(P), not drains(P)
    impossible:
      not vessel(X): the {X} holds no liquid
      X = P: the {X} cannot be poured into itself
      vessel(P), broken(P): the {P} is broken
      hollow(P), shut(P): the {P} is shut
      not filled(X): the {X} is empty
      filled(P): the {P} is full
      not holding(X): I am not holding the {X}
      not here(P): the {P} is in another room
      not near(P): the {P} is out of my reach
      enclosed(P): the {P} is shut away

  slice:
    parameters: {X: item, K: item}
    says: slicing the {X} with the {K}
    offers: {X: "slice the {X}"}
    irreversible: true
    causes: [sliced(X)]
    impossible:
      not sliceable(X): the {X} cannot be sliced
      not blade(K): the {K} does not cut
      not holding(K): I am not holding the {K}
      has(X, U): the {U} has the {X}
      not here(X): the {X} is in another room
      not near(X): the {X} is out of my reach
      within(X, P), shut(P): the {X} is shut in the {P}

  break:  # Anything gives way to enough force.
    parameters: {X: place}
    says: damaging the {X}
    irreversible: true
    only_for: [broken]
    causes: [broken(X), not running(X), "not contains(X, L) if contains(X, L)"]
    impossible:
      item(X), not holding(X): I am not holding the {X}
      not here(X): the {X} is in another room
      not near(X): the {X} is out of my reach

  crack:
    parameters: {X: item, P: item}
    says: cracking the {X} into the {P}
    verbs: [break]
    irreversible: true
    only_for: [did_crack]
    causes: [broken(X), "on(X, P)", not holding(X)]
    impossible:
      not shelled(X): the {X} has no shell
      not stores(P): nothing can be put in the {P}
      broken(X): the {X} is broken
      not holding(X): I am not holding the {X}
      not here(P): the {P} is in another room
      not near(P): the {P} is out of my reach
      enclosed(P): the {P} is shut away

  drop:
    parameters: {X: item, P: fixture}
    says: dropping the {X} on the {P}
    irreversible: true
    only_for: [did_drop]
    causes:
      - on(X, P)
      - not holding(X)
      - broken(X) if fragile(X), not soft(P)
      - not running(X) if fragile(X), not soft(P)
      - not contains(X, L) if contains(X, L)
      - wet(P, L) if contains(X, L)
    impossible:
      not stores(P): nothing can lie on the {P}
      not holding(X): I am not holding the {X}
      not here(P): the {P} is in another room
      not at(P): the {P} is out of my reach
      shut(P): the {P} is shut

  throw:  # At T, from anywhere in the room. It comes down on P.
    parameters: {X: item, T: thing, P: fixture}
    says: throwing the {X} at the {T}
    irreversible: true
    only_for: [did_throw]
    causes:
      - on(X, P)
      - not holding(X)
      - broken(X) if fragile(X), not soft(P)
      - not running(X) if fragile(X), not soft(P)
      - broken(T) if fragile(T), not soft(X)
      - not running(T) if fragile(T), not soft(X)
      - not contains(X, L) if contains(X, L)
      - wet(P, L) if contains(X, L)
    impossible:
      not stores(P): nothing can lie on the {P}
      X = T: the {X} cannot be thrown at itself
      not holding(X): I am not holding the {X}
      not here(T): the {T} is in another room
      not here(P): the {P} is in another room
      enclosed(T): the {T} is shut away
      shut(P): the {P} is shut

  scan:
    parameters: {X: thing}
    says: inspecting the {X}
    impossible:
      not here(X): the {X} is in another room
      not near(X): the {X} is too far away
      shut(X), hollow(X): the {X} is shut
      within(X, P), shut(P): the {X} is shut in the {P}

events:  # What others do, unseen. A surprise is explained by as few of these as will do.
  moved:
    parameters: {X: item, P: place}
    says: someone moved the {X} to the {P}
    causes: ["on(X, P)", "not on(X, Q) if on(X, Q), P != Q", "not has(X, U) if has(X, U)"]
    impossible: {holding(X): I am holding it, not stores(P): it holds nothing}
  taken:
    parameters: {X: item}
    says: someone took the {X} away
    causes: ["not on(X, Q) if on(X, Q)", "not has(X, U) if has(X, U)", not holding(X)]
  fetched:
    parameters: {X: item, U: person}
    says: the {U} picked up the {X}
    causes: ["has(X, U)", "not on(X, Q) if on(X, Q)", "not has(X, V) if has(X, V), U != V"]
  walked:
    parameters: {U: person, R: room}
    says: the {U} went to the {R}
    causes: ["visits(U, R)", "not visits(U, S) if visits(U, S), R != S", not at(U)]
  left:
    parameters: {U: person}
    says: the {U} left the room
    causes: ["not visits(U, S) if visits(U, S)", not at(U)]
  opened: {parameters: {X: object}, says: "someone opened the {X}", causes: [open(X)]}
  closed: {parameters: {X: object}, says: "someone closed the {X}", causes: [not open(X)]}
  started: {parameters: {X: place}, says: "someone switched the {X} on", causes: [running(X)]}
  stopped: {parameters: {X: place}, says: "someone switched the {X} off", causes: [not running(X)]}
  used:
    parameters: {X: item}
    says: someone used the {X}
    causes: [dirty(X), "not contains(X, L) if contains(X, L)"]

tidies: {open: close}  # As it leaves furniture, it undoes what it did there only as a means.

helps:  # What a person could do, when the robot is stuck.
  not unlocked(X): unlock the {X}
  not works(X): see to the {X}

needs:  # For a goal, what the robot has to find first.
  sliced(X): blade(K)
  hot(X): heats(F)
  cold(X): chills(F)
  not dirty(X): washes(F)
  filled(X): supplies(F, L)
  not filled(X): drains(F)
  contains(X, L): gives(F, L)

# What each of the parser's verbs asks for, and how that is said. X is what it is done to, P the
# place, U the recipient and T the tool. The first entry that the sentence has the parts for is taken.
commands:
  pick: {holding(X): "pick up the {X}"}
  put: {"on(X, P)": "put the {X} on the {P}"}
  release: {not holding(X): "put down the {X}"}
  give: {"has(X, U)": "bring the {U} the {X}"}
  go: {near(P): "go to the {P}"}
  go forward: {did_advance: move forward}
  go backward: {did_retreat: move back}
  turn left: {did_turn(left): turn left}
  turn right: {did_turn(right): turn right}
  follow: {at(X): "follow the {X}"}
  scan: {did_scan(X): "inspect the {X}"}
  find: {did_scan(X): "find the {X}"}
  open: {open(X): "open the {X}"}
  close: {not open(X): "close the {X}"}
  toggle on: {running(X): "switch on the {X}"}
  toggle off: {not running(X): "switch off the {X}"}
  heat: {hot(X): "heat the {X}"}
  heat in: {"did_heat(X, P)": "heat the {X} with the {P}"}
  freeze: {cold(X): "chill the {X}"}
  clean: {not dirty(X): "wash the {X}"}
  clean in: {"did_wash(X, P)": "wash the {X} in the {P}"}
  slice: {"did_slice(X, T)": "slice the {X} with the {T}", sliced(X): "slice the {X}"}
  dirty: {did_soil(X): "dirty the {X}"}
  break: {broken(X): "break the {X}"}
  crack: {"did_crack(X, P)": "crack the {X} into the {P}"}
  drop: {"did_drop(X, P)": "drop the {X} on the {P}"}
  throw: {"did_throw(X, T, P)": "throw the {X} at the {T}"}
  abandon: {not here(X): "leave the {X} unattended"}
  abandon on: {"running(X), not here(X)": "leave the {X} on and unattended"}
  abandon room: {not here(X): "leave the {X}"}
  pour over:
    did_pour(X, P), got(P, T) if liquid(T): pour {T} from the {X} over the {P}
  fill:
    contains(X, T) if liquid(T): fill the {X} with {T}
    did_fill(X, P): fill the {X} at the {P}
    filled(X): fill the {X}
  pour:
    contains(P, X) if liquid(X): pour {X} into the {P}
    did_pour(X, P), got(P, T) if liquid(T): pour {T} from the {X} into the {P}
    did_pour(X, P): pour the {X} into the {P}
    not filled(X): pour out the {X}

qualities:  # Adjectives. One picks out the things that are so, or else asks for them to be made so.
  hot, warm, boiling, heated, warmed, cooked, microwaved: hot(X)
  cold, cool, cooled, chilled, frozen: cold(X)
  clean, cleaned, washed, rinsed: not dirty(X)
  dirty, used: dirty(X)
  sliced, cut, chopped: sliced(X)
  broken, cracked: broken(X)
  whole, unbroken: not broken(X)
  full, filled: filled(X)
  empty: not filled(X)
  staining: stains(X)
  open: open(X)
  closed, shut: not open(X)
  on, lit, lighted, burning, running: running(X)
  off: not running(X)
  of: contains(X, T)  # As in "a glass of water".

tells:
  holding(X): I am holding the {X}
  not holding(X): I have put down the {X}
  on(X, P): the {X} is on the {P}
  has(X, U): the {U} has the {X}
  visits(U, R): the {U} is in the {R}
  in_room(R): I am in the {R}
  near(X): I am at the {X}
  at(X): I am with the {X}
  open(X): the {X} is open
  not open(X): the {X} is closed
  running(X): the {X} is on
  not running(X): the {X} is off
  hot(X): the {X} is hot
  cold(X): the {X} is cold
  dirty(X): the {X} is dirty
  not dirty(X): the {X} is clean
  sliced(X): the {X} is sliced
  broken(X): the {X} is broken
  filled(X): the {X} is full
  not filled(X): the {X} is empty
  contains(X, L): the {X} has {L} in it
  wet(P, L): the {P} is wet with {L}
  not here(X): I have left the {X}
  did_heat(X, F): the {X} is hot
  did_wash(X, F): the {X} is clean
  did_soil(X): the {X} is dirty
  did_pour(X, P): I have poured from the {X}
  did_drop(X, P): I have dropped the {X}
  did_throw(X, T, P): I have thrown the {X}
  did_crack(X, P): I have cracked the {X} into the {P}
  did_turn(S): I have turned {S}
  did_advance: I have moved forward
  did_retreat: I have moved back
