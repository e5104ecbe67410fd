sorts:
  item: []
  shelf: []
  thing: [item, shelf, floor]
statics:
  high: [shelf]
fluents:
  on: [item, thing]
  holding: [item]
  at: [shelf]
  dirty: [item]
defined:
  near: [item]
links: [on]
location: [high]
details: [at]
constraints:
  - near(X) if on(X, P), at(P)
  - not on(X, P) if holding(X)
  - not at(P) if at(Q), P != Q
defaults:
  - on(X, floor) if item(X), not holding(X)
actions:
  go:
    parameters: {P: shelf}
    says: going to the {P}
    causes: [at(P)]
    avoid: [high(P)]
  pick:
    parameters: {X: item}
    says: taking the {X}
    verbs: [pick]
    offers: {X: "take the {X}"}
    causes: [holding(X)]
    impossible:
      holding(Y), X != Y: I have the {Y}
      on(X, P), high(P): the {P} is high
  drop:
    parameters: {X: item}
    says: dropping the {X}
    causes: ["on(X, floor)", not holding(X), "dirty(X) if not near(X)"]
    irreversible: true
    only_for: [dirty]
events:
  soil:
    parameters: {X: item}
    says: the {X} got dirty
    causes: [dirty(X)]
tidies: {pick: drop}
needs: {dirty(X): shelf(P)}
commands:
  release: {did_drop(X) if item(X): "drop the {X}"}
qualities: {clean: not dirty(X)}
tells: {holding(X): "I have the {X}"}
helps: {high(P): "lower the {P}"}
