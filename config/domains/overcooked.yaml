# What a cook can do in Overcooked-AI. docs/reference/domains.md describes the language.
# Nothing here says what pressing space does: all that is taught.
version: 1
teachable: true

sorts:
  fixture: []  # One for each kind of station.
  item: []
  thing: [fixture, item]

statics:
  stores: [fixture]
  hollow: [fixture]

fluents:
  at: [thing]  # Facing it.
  holding: [item]
  on: [item, fixture]
  empty: [fixture]
  started: [thing]  # These three hold of a soup, and of the pot that it is in.
  cooking: [thing]
  ready: [thing]
  did_press_space: []

defined:
  located: [thing]
  in_view: [fixture]
  shut: [fixture]

constraints:
  - located(P) if fixture(P)
  - located(X) if on(X, P)
  - located(X) if holding(X)
  - in_view(P) if fixture(P)

actions:
  move_to:
    parameters: {X: thing}
    says: going to the {X}
    # To press at a place, it has to go there first.
    causes: [at(X), "not at(Y) if at(Y)", not did_press_space]
    impossible:
      at(X): I am at the {X}

  press_space:
    says: pressing space
    irreversible: true

commands:
  go: {at(P): "go to the {P}"}
  press_space: {did_press_space: press space}
  press_space_at: {"at(X), did_press_space": "press space at the {X}"}

qualities:
  empty: empty(X)
  on, started: started(X)
  off, raw, uncooked: not started(X)
  cooking, boiling: cooking(X)
  ready, done, cooked, finished: ready(X)

tells:
  at(X): I am at the {X}
  did_press_space: I have pressed space
  holding(X): I am holding the {X}
  on(X, P): the {X} is on the {P}
  empty(X): the {X} is empty
  cooking(X): the {X} is cooking
  ready(X): the {X} is ready
