# The robot's words in a home. WordNet supplies the rest, such as that juice is a drink.
version: 1

nouns:
  living room: {also: [lounge, sitting room]}
  kitchen: {}
  bedroom: {}
  bathroom: {also: [washroom]}
  study: {also: [office]}
  door: {}
  sofa: {also: [couch, settee]}
  table: {}
  coffee table: {}
  counter: {also: [worktop, countertop]}
  desk: {}
  bed: {}
  nightstand: {also: [night stand, bedside table]}
  bookshelf: {also: [bookcase, shelf]}
  cabinet: {also: [cupboard]}
  drawer: {}
  wardrobe: {also: [closet]}
  fridge: {also: [refrigerator]}
  freezer: {}
  microwave: {also: [microwave oven]}
  stove: {also: [cooker, hob]}
  coffee maker: {also: [coffee machine]}
  sink: {also: [basin]}
  bin: {also: [trash, trash can, garbage, garbage can, rubbish bin]}
  lamp: {also: [light, table lamp]}
  television: {also: [tv, telly]}
  plant: {}
  book: {}
  newspaper: {also: [paper]}
  notebook: {also: [notes]}
  pen: {}
  laptop: {also: [computer]}
  phone: {also: [mobile, cellphone, cell phone]}
  remote: {also: [remote control]}
  keys: {also: [key]}
  glasses: {also: [spectacles]}
  pillow: {also: [cushion]}
  blanket: {}
  shirt: {}
  towel: {}
  soap: {}
  toothbrush: {}
  medicine: {also: [pills, medication]}
  cup: {}
  glass: {}
  plate: {also: [dish]}
  bowl: {}
  vase: {}
  knife: {}
  fork: {}
  spoon: {}
  sponge: {}
  coffee: {}
  tea: {}
  juice: {}
  milk: {}
  water: {}
  cereal: {}
  bread: {}
  cutlets: {also: [cutlet]}
  apple: {}
  banana: {}
  egg: {}
  cheese: {}

colours: {red: {}, orange: {}, yellow: {}, green: {}, blue: {}, purple: {also: [violet]}, pink: {},
  brown: {}, black: {}, white: {}, grey: {also: [gray]}}
