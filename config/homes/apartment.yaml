# The home of `--world home`. docs/reference/home.md describes the format.
version: 1

robot: living room
person: living room
slips: 0.03     # The chance that handling something fails.
meddling: 0.02  # The chance, at each action, that the person moves something or walks off.
seed: 0

doors:
  - {between: [living room, kitchen], is: [open]}
  - {between: [living room, bedroom]}
  - {between: [bedroom, bathroom]}

rooms:
  living room:
    sofa: [pillow, remote]
    coffee table: [newspaper, coffee, vase]
    bookshelf: [book, notebook]
    desk: [laptop, pen]
    lamp: []
    television: []
    plant: []
  kitchen:
    counter: [bread, knife, cereal, cutlets, red cup]
    kitchen table: [apple, banana, {kind: plate, is: [dirty]}]
    fridge: [milk, juice, egg, cheese]
    freezer: []
    cupboard: [blue cup, glass, bowl, tea]
    drawer: [fork, spoon]
    sink: [sponge]
    microwave: []
    stove: []
    coffee maker: []
    bin: []
  bedroom:
    bed: [blanket]
    nightstand: [phone, glasses]
    wardrobe: [shirt, keys]
    bedside lamp: []
  bathroom:
    bathroom sink: [soap, toothbrush]
    medicine cabinet: [medicine]
    towel rack: [towel]
