# The names in ALFWorld's games, and people's words for them, with the share of a word's uses that
# meant this noun. Counted by tools/learn_alfworld.py in the goals that crowd workers wrote for
# ALFRED's training set (Shridhar et al., CVPR 2020; MIT).
version: 1

colours: {red: {}, orange: {}, yellow: {}, green: {}, blue: {}, purple: {}, pink: {}, brown: {},
  black: {}, white: {}, grey: {also: [gray]}}

nouns:
  alarm clock: {also: {clock: 1, round container: 1}}
  apple: {also: {kiwi: 1, fruit: 0.33}}
  armchair: {also: {smaller sofa: 1, chair: 0.98, seat: 0.88, couch: 0.09, sofa: 0.09}}
  baseball bat: {also: {bat: 0.91}}
  basketball: {also: {basket ball: 1, ball: 0.62}}
  bath towel: {}
  bathtub basin: {also: {bath: 1, tub basin: 1, tub: 0.98, bathtub: 0.96, basin: 0.12, sink: 0.001}}
  bed: {}
  blinds: {}
  book: {also: {magazine: 1, textbook: 1}}
  boots: {}
  bowl: {also: {gray container: 1, dish: 0.42, container: 0.36, tray: 0.13}}
  box: {also: {cardboard box: 1, carton: 1, empty box: 1}}
  bread: {also: {loaf: 1, loaf of bread: 1}}
  butter knife: {also: {knife: 0.45}}
  cabinet: {also: {cupboard: 0.96, vanity: 0.8, sink: 0.04, drawer: 0.01, counter: 0.001, fridge: 0.001,
    microwave: 0.001, shelf: 0.001}}
  candle: {also: {bottle of nail polish: 1, candlestick: 1, polish: 1, stick: 1, yellow tube: 0.5}}
  cart: {also: {bathroom rack: 1, drying rack: 1, metal cart: 1, metal rack: 1, metal shelf: 1,
    metal shelf rack: 1, metal shelving unit: 1, silver rack: 1, steel rack: 1, storage cart: 1,
    wire shelf: 1, rack: 0.74, shelf rack: 0.44, unit: 0.19, shelf: 0.11}}
  cd: {also: {dvd: 1, disc: 0.98, disk: 0.75}}
  cellphone: {also: {phone: 1, smartphone: 1, device: 0.88}}
  chair: {}
  cloth: {also: {clothes: 1, handkerchief: 1, napkin: 1, piece of cloth: 1, red towel: 1, washcloth: 1,
    rag: 0.97, dirty towel: 0.83, tissue: 0.7, towel: 0.16}}
  coffee machine: {also: {coffeemaker: 1, machine: 1, maker: 1, spout: 1, microwave: 0.01}}
  coffee table: {also: {glass table: 1, living room table: 1, room table: 0.73, table: 0.18,
    wooden table: 0.11, small table: 0.1}}
  countertop: {also: {counter shelf: 1, counter: 0.9, toaster: 0.75, island: 0.29, sink: 0.04, bathtub: 0.03,
    dresser: 0.02, microwave: 0.02, refrigerator: 0.02, shelf: 0.02, cabinet: 0.01, fridge: 0.01, table: 0.01,
    tub: 0.01}}
  credit card: {also: {card: 1}}
  cup: {also: {chalice: 1, goblet: 1, gold cup: 1, green cup: 1, tumbler: 1, wooden cup: 1, glass: 0.98,
    glass cup: 0.93, orange cup: 0.75, brown bowl: 0.67, white cup: 0.33, bowl: 0.07}}
  curtains: {}
  desk: {also: {office table: 1, white table: 0.04, dresser: 0.02, counter: 0.01, shelf: 0.01, table: 0.01}}
  desk lamp: {also: {lamp: 0.5, lamplight: 0.5, light: 0.5}}
  dining table: {also: {dining room table: 1, dirty plate: 1, large table: 1, kitchen table: 0.98,
    white table: 0.93, wooden table: 0.83, round black table: 0.75, island: 0.65, table: 0.57,
    green table: 0.5, room table: 0.27, small table: 0.1, desk: 0.08, black table: 0.05, refrigerator: 0.03,
    counter: 0.02, fridge: 0.01, microwave: 0.01, shelf: 0.001}}
  dish sponge: {also: {sponge: 0.96}}
  drawer: {also: {chest of drawers: 0.29, dresser: 0.06, cabinet: 0.03, nightstand: 0.03, counter: 0.01,
    sink: 0.01, stand: 0.01}}
  dresser: {also: {black dresser: 1, bureau: 1, tv cabinet: 1, tv stand: 1, television stand: 0.83,
    chest of drawers: 0.71, green table: 0.5, stand: 0.31, nightstand: 0.07, cabinet: 0.03, desk: 0.01,
    drawer: 0.01, shelf: 0.01, table: 0.01}}
  egg: {}
  floor lamp: {also: {lamp: 0.5, lamplight: 0.5, light: 0.5}}
  footstool: {}
  fork: {}
  fridge: {also: {freezer: 1, shelf of refrigerator: 1, refrigerator: 0.92, slice: 0.5, microwave: 0.01}}
  garbage can: {also: {basket: 1, bin: 1, can: 1, container: 1, garbage: 1, trash: 1, trashcan: 1,
    wastebasket: 1, fridge: 0.01, microwave: 0.01, toilet: 0.01, sink: 0.001}}
  glass bottle: {also: {glass jar: 1, glass pitcher: 1, glass vase: 0.62, jar: 0.62, pitcher: 0.5, vase: 0.35,
    container: 0.06}}
  hand towel: {also: {towel: 0.83, cloth: 0.1}}
  hand towel holder: {}
  houseplant: {}
  kettle: {also: {teakettle: 1, tea pot: 0.66, teapot: 0.6, pot: 0.13}}
  key chain: {also: {chain: 1, fob: 1, key: 1, key ring: 1, keys: 1, pair of keys: 1, set of keys: 1,
    ring: 0.75}}
  knife: {also: {large knife: 1, metal knife: 1, yellow knife: 1}}
  ladle: {also: {gold spoon: 1, golden spoon: 1, large spoon: 1, measuring spoon: 1, scoop: 1, spoon: 0.35}}
  laptop: {also: {computer: 1}}
  laundry hamper: {}
  laundry hamper lid: {}
  lettuce: {also: {cabbage: 1, head: 1, head of lettuce: 1, melon: 1, piece of lettuce: 1, plant: 1,
    vegetable: 0.75}}
  light switch: {}
  microwave: {also: {oven: 0.85, slice: 0.5, fridge: 0.01}}
  mirror: {}
  mug: {also: {coffee cup: 1, white cup: 0.67, cup: 0.45}}
  newspaper: {also: {news paper: 1, paper: 0.29}}
  ottoman: {also: {footrest: 1, stool: 0.87, chair: 0.01}}
  painting: {}
  pan: {also: {fry pan: 1, frying pan: 1, sauce pan: 1, skillet: 1, tray: 0.13, dish: 0.11}}
  paper towel roll: {}
  pen: {}
  pencil: {}
  pepper shaker: {also: {grinder: 0.88, mill: 0.67, shaker: 0.54, salt: 0.52, container: 0.06}}
  pillow: {also: {cushion: 1}}
  plate: {also: {tray: 0.6, dish: 0.37}}
  plunger: {}
  poster: {}
  pot: {also: {copper pot: 1, large pan: 1, large pot: 1, metal pot: 1, pan: 0.18, tray: 0.13}}
  potato: {also: {avocado: 1, plum: 1, brown ball: 0.67, fruit: 0.56, ball: 0.25}}
  remote control: {also: {control: 1, controller: 1, remote: 1, wand: 1}}
  safe: {also: {vault: 1, dresser: 0.01}}
  salt shaker: {also: {salt: 0.48, shaker: 0.46, mill: 0.33}}
  scrub brush: {}
  shelf: {also: {area: 1, bathroom shelf: 1, book shelf: 1, brown shelf: 1, brown shelves: 1, cubby: 1,
    desk shelf: 1, display shelf: 1, lower shelf: 1, radiator cover: 1, self: 1, small cabinet: 1,
    wooden rack: 1, wooden shelf: 1, wooden shelves: 1, bench: 0.67, shelf rack: 0.56, cover: 0.5,
    white cabinet: 0.5, rack: 0.24, unit: 0.19, television stand: 0.17, dresser: 0.06, end table: 0.05,
    cabinet: 0.03, desk: 0.03, stand: 0.03, refrigerator: 0.01, fridge: 0.001}}
  shower door: {}
  shower glass: {}
  side table: {also: {black shelves: 1, black shelving unit: 1, black stand: 1, dark cabinet: 1,
    dark table: 1, microwave cart: 1, night table: 1, small white dresser: 1, night stand: 0.98,
    black table: 0.94, black shelf: 0.9, end table: 0.9, microwave stand: 0.89, nightstand: 0.87,
    bedside table: 0.8, small table: 0.8, kitchen shelf: 0.67, square table: 0.67, stand: 0.63, unit: 0.58,
    cart: 0.43, table: 0.22, stool: 0.13, counter: 0.06, island: 0.06, shelf: 0.06, dresser: 0.03,
    microwave: 0.03, white table: 0.03, cabinet: 0.01, sink: 0.001}}
  sink basin: {also: {sink: 0.9, basin: 0.71, half: 0.67, fridge: 0.01, microwave: 0.01, tub: 0.01}}
  soap bar: {also: {bar: 1, bar of pink soap: 1, bar of soap: 1, piece of soap: 1, pink sponge: 1,
    soap: 0.87}}
  soap bottle: {also: {bottle of hand soap: 1, bottle of lotion: 1, bottle of soap: 1, dispenser: 1,
    liquid soap: 1, lotion: 1, lotion bottle: 1, perfume bottle: 1, pump: 1, pump bottle: 1,
    soap container: 1, spray container: 1, pumper bottle: 0.88, spray: 0.67, white bottle: 0.67,
    blue bottle: 0.5, container: 0.3, bottle: 0.29, soap: 0.11}}
  sofa: {also: {couch: 0.91, cushion: 0.83, seat: 0.12, chair: 0.01}}
  spatula: {also: {turner: 1, wooden spoon: 0.67}}
  spoon: {}
  spray bottle: {also: {cleaner bottle: 1, sprayer: 1, bottle: 0.56}}
  statue: {also: {dog: 1, figure: 1, figurine: 1, hand: 1, sculpture: 1, trophy: 1}}
  stove burner: {also: {burner: 1, cooker: 1, range: 1, stovetop: 1, stove: 0.98, fridge: 0.01,
    refrigerator: 0.01}}
  stove knob: {}
  teddy bear: {}
  television: {}
  tennis racket: {also: {racket: 1, racquet: 1, tennis bat: 1, bat: 0.09}}
  tissue box: {also: {box of tissue: 1, box of tissues: 1, paper box: 1, tissues: 1, tissues box: 1,
    box: 0.33, tissue: 0.3}}
  toaster: {}
  toilet: {also: {cistern: 1, closet: 1, lid: 1, toilet basin: 1, tank: 0.99, cover: 0.5, basin: 0.17}}
  toilet paper: {also: {roll: 1, roll of toilet paper: 0.99, tube: 0.95, paper: 0.71, yellow tube: 0.5}}
  toilet paper hanger: {also: {dispenser: 1, hanger: 1, hook: 1, holder: 0.99, toilet: 0.01}}
  tomato: {}
  towel holder: {}
  tv stand: {}
  vase: {also: {blue vase: 1, decoration: 1, funnel: 1, gold disk: 1, green vase: 1, white vase: 1,
    yellow vase: 1, blue bottle: 0.5, glass vase: 0.38, disk: 0.25, jar: 0.25, container: 0.1}}
  watch: {also: {wristwatch: 1}}
  watering can: {also: {white tea pot: 1, pitcher: 0.5, teapot: 0.4, tea pot: 0.34, pot: 0.09}}
  window: {}
  wine bottle: {also: {bottle of wine: 1, green bottle: 1, win bottle: 1, wine: 1, glass bottle: 0.33,
    bottle: 0.12}}
