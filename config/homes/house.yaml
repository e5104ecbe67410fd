# A fully furnished house: `--world home --scene house`. docs/reference/home.md describes the format.
version: 1

robot: hall
person: hall

doors:
  - {between: [hall, kitchen], is: [open]}
  - {between: [hall, living room], is: [open]}
  - {between: [hall, bedroom], is: [open]}
  - {between: [hall, bathroom], is: [open]}

rooms:
  hall:
    floor: [boots, vacuum cleaner]
  kitchen:
    counter: [bread, knife, butter knife, kettle, pot, pan, spatula, salt shaker, pepper shaker, paper towel]
    dining table: [apple, tomato, potato, bowl, plate, wine bottle, bottle,
      {kind: mug, is: [container]}, {kind: cup, is: [container]}]
    fridge: [egg, lettuce, milk]
    cabinet: [{kind: glass, is: [container]}, aluminium foil]
    drawer: [fork, spoon, ladle]
    sink: [sponge]
    tap: []
    stove: []
    microwave: []
    toaster: []
    coffee maker: {is: [surface]}
    bin: []
    stool: []
    window: []
    light switch: []
    wall: []
    floor: []
  living room:
    sofa: [pillow, remote]
    armchair: [newspaper]
    ottoman: []
    coffee table: [{kind: vase, is: [container]}, credit card, keys, watch]
    side table: [statue, tissue box]
    tv stand: [box]
    shelf: [watering can]
    television: []
    floor lamp: []
    houseplant: []
    painting: []
    curtains: []
    window: []
    light switch: []
    wall: []
    floor: []
  bedroom:
    bed: [blanket, teddy bear]
    desk: [laptop, phone, {kind: book, is: [openable]}, pen, pencil, cd, alarm clock]
    chair: []
    dresser: []
    safe: []
    laundry hamper: []
    computer: []
    poster: []
    desk lamp: []
    mirror: []
    blinds: []
    window: []
    light switch: []
    wall: []
    floor: [tennis racket, baseball bat, basketball, dumbbell]
  bathroom:
    counter: [candle, soap, soap bottle, spray bottle, cloth]
    cabinet: [medicine]
    sink: []
    tap: []
    bathtub: []
    shower: []
    shower door: []
    shower curtain: {kind: curtains}
    cart: []
    toilet: []
    towel holder: [towel, hand towel]
    toilet paper holder: [toilet paper]
    mirror: []
    light switch: []
    wall: []
    floor: [plunger, scrub brush]
