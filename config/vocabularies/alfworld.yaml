# The names in ALFWorld's games, and people's words for them, with the share of a word's uses that
# meant this noun. Counted by tools/learn_alfworld.py in the goals that crowd workers wrote for
# ALFRED's training set (Shridhar et al., CVPR 2020; MIT).
version: 1

colours: {red: {}, orange: {}, yellow: {}, green: {}, blue: {}, purple: {}, pink: {}, brown: {},
  black: {}, white: {}, grey: {also: [gray]}}

nouns:
  alarm clock: {also: {clock: 1}}
  apple: {also: {fruit: 0.33}}
  armchair: {also: {chair: 0.98, seat: 0.88, couch: 0.09, sofa: 0.09}}
  baseball bat: {also: {bat: 0.91}}
  basketball: {also: {ball: 0.62}}
  bath towel: {}
  bathtub basin: {also: {tub basin: 1, tub: 0.98, bathtub: 0.96, basin: 0.12}}
  bed: {}
  blinds: {}
  book: {also: {magazine: 1}}
  boots: {}
  bowl: {also: {dish: 0.42, container: 0.36}}
  box: {}
  bread: {also: {loaf: 1, loaf of bread: 1}}
  butter knife: {}
  cabinet: {also: {cupboard: 0.96, vanity: 0.8, sink: 0.04}}
  candle: {also: {bottle of nail polish: 1, candlestick: 1, polish: 1, stick: 1}}
  cart: {also: {metal shelf: 1, metal shelving unit: 1, wire shelf: 1, rack: 0.74, shelf rack: 0.44,
    unit: 0.19, shelf: 0.11}}
  cd: {also: {disc: 0.98, disk: 0.75}}
  cellphone: {also: {phone: 1, smartphone: 1, device: 0.88}}
  chair: {}
  cloth: {also: {clothes: 1, piece of cloth: 1, red towel: 1, washcloth: 1, rag: 0.97, dirty towel: 0.83,
    tissue: 0.7, towel: 0.16}}
  coffee machine: {also: {coffeemaker: 1, machine: 1, maker: 1, spout: 1}}
  coffee table: {also: {room table: 0.73, table: 0.17}}
  countertop: {also: {counter: 0.9, toaster: 0.75, island: 0.29, sink: 0.04, dresser: 0.02, microwave: 0.02,
    shelf: 0.02}}
  credit card: {also: {card: 1}}
  cup: {also: {goblet: 1, glass: 0.98, white cup: 0.33}}
  curtains: {}
  desk: {}
  desk lamp: {also: {lamp: 0.5, lamplight: 0.5, light: 0.5}}
  dining table: {also: {dining room table: 1, round black table: 0.75, island: 0.65, table: 0.56,
    room table: 0.27, desk: 0.08, black table: 0.05, refrigerator: 0.03}}
  dish sponge: {also: {sponge: 0.96}}
  drawer: {also: {dresser: 0.06, cabinet: 0.03}}
  dresser: {also: {tv stand: 1, television stand: 0.83, chest of drawers: 0.71, stand: 0.31, nightstand: 0.07,
    cabinet: 0.03}}
  egg: {}
  floor lamp: {also: {lamp: 0.5, lamplight: 0.5, light: 0.5}}
  footstool: {}
  fork: {}
  fridge: {also: {freezer: 1, shelf of refrigerator: 1, refrigerator: 0.92}}
  garbage can: {also: {basket: 1, bin: 1, can: 1, container: 1, garbage: 1, trash: 1, trashcan: 1,
    wastebasket: 1}}
  glass bottle: {also: {glass vase: 0.62, jar: 0.62, pitcher: 0.5}}
  hand towel: {also: {towel: 0.83}}
  hand towel holder: {}
  houseplant: {}
  kettle: {also: {tea pot: 0.66, teapot: 0.6}}
  key chain: {also: {chain: 1, key: 1, keys: 1, pair of keys: 1, set of keys: 1, ring: 0.75}}
  knife: {}
  ladle: {also: {golden spoon: 1, large spoon: 1, scoop: 1}}
  laptop: {also: {computer: 1}}
  laundry hamper: {}
  laundry hamper lid: {}
  lettuce: {also: {cabbage: 1, head: 1, head of lettuce: 1, piece of lettuce: 1, vegetable: 0.75}}
  light switch: {}
  microwave: {also: {oven: 0.85}}
  mirror: {}
  mug: {also: {coffee cup: 1, white cup: 0.67}}
  newspaper: {also: {paper: 0.29}}
  ottoman: {also: {stool: 0.87}}
  painting: {}
  pan: {also: {skillet: 1}}
  paper towel roll: {}
  pen: {}
  pencil: {}
  pepper shaker: {also: {grinder: 0.88, mill: 0.67, shaker: 0.54, salt: 0.52}}
  pillow: {also: {cushion: 1}}
  plate: {also: {tray: 0.6, dish: 0.37}}
  plunger: {}
  poster: {}
  pot: {}
  potato: {also: {plum: 1, fruit: 0.56}}
  remote control: {also: {control: 1, controller: 1, remote: 1}}
  safe: {}
  salt shaker: {also: {salt: 0.48, shaker: 0.46}}
  scrub brush: {}
  shelf: {also: {wooden rack: 1, shelf rack: 0.56, rack: 0.24, unit: 0.19, dresser: 0.06, cabinet: 0.03,
    desk: 0.03, stand: 0.03}}
  shower door: {}
  shower glass: {}
  side table: {also: {dark cabinet: 1, microwave cart: 1, black table: 0.94, black shelf: 0.9, end table: 0.9,
    nightstand: 0.87, bedside table: 0.8, small table: 0.8, stand: 0.63, unit: 0.58, cart: 0.43, table: 0.23,
    counter: 0.06, island: 0.06, shelf: 0.06, dresser: 0.03, microwave: 0.03}}
  sink basin: {also: {sink: 0.9, basin: 0.71}}
  soap bar: {also: {bar: 1, bar of pink soap: 1, bar of soap: 1, pink sponge: 1, soap: 0.87}}
  soap bottle: {also: {bottle of lotion: 1, bottle of soap: 1, dispenser: 1, liquid soap: 1, lotion: 1,
    lotion bottle: 1, perfume bottle: 1, pump bottle: 1, soap container: 1, pumper bottle: 0.88,
    container: 0.3, bottle: 0.29}}
  sofa: {also: {couch: 0.91, cushion: 0.83}}
  spatula: {also: {turner: 1}}
  spoon: {}
  spray bottle: {also: {sprayer: 1, bottle: 0.56}}
  statue: {also: {figure: 1, figurine: 1, sculpture: 1, trophy: 1}}
  stove burner: {also: {burner: 1, stove: 0.98}}
  stove knob: {}
  teddy bear: {}
  television: {}
  tennis racket: {also: {racket: 1, racquet: 1, tennis bat: 1}}
  tissue box: {also: {box of tissue: 1, box of tissues: 1, paper box: 1, tissues: 1, tissue: 0.3}}
  toaster: {}
  toilet: {also: {cistern: 1, lid: 1, toilet basin: 1, tank: 0.99, basin: 0.17}}
  toilet paper: {also: {roll: 1, roll of toilet paper: 0.99, tube: 0.95, paper: 0.71}}
  toilet paper hanger: {also: {dispenser: 1, holder: 0.99}}
  tomato: {}
  towel holder: {}
  tv stand: {}
  vase: {also: {glass vase: 0.38, disk: 0.25}}
  watch: {}
  watering can: {also: {white tea pot: 1, pitcher: 0.5, teapot: 0.4, tea pot: 0.34}}
  window: {}
  wine bottle: {also: {bottle of wine: 1, green bottle: 1, wine: 1}}
