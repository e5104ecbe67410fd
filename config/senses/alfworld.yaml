# What settles a loose word; tutee_core/house/senses.py describes the tables. Counted by
# tools/learn_alfworld.py in ALFWorld's valid_train games (Shridhar et al., ICLR 2021; MIT) and in
# ALFRED's training goals (Shridhar et al., CVPR 2020; MIT).
version: 1

destinations:
  alarm clock: {desk: 14.8, dresser: 5.2, shelf: 3.7, side table: 1.4, dining table: 0.8, armchair: 0, bed: 0,
    cabinet: 0, drawer: 0, garbage can: 0, safe: 0}
  apple: {microwave: 3.3, fridge: 2.7, dining table: 1.8, garbage can: 1.7, sink basin: 1.7, side table: 1.5,
    countertop: 1.2, cabinet: 0, coffee machine: 0, drawer: 0, safe: 0, shelf: 0, stove burner: 0}
  baseball bat: {bed: 21.8, armchair: 0, cabinet: 0, desk: 0, drawer: 0, dresser: 0, garbage can: 0, shelf: 0}
  basketball: {bed: 9.8, desk: 6.6, dresser: 5.4, drawer: 0, garbage can: 0, shelf: 0}
  book: {bed: 11.6, desk: 7.2, sofa: 5.8, dresser: 3.8, armchair: 2.9, coffee table: 1.4, drawer: 1.2,
    cabinet: 0.5, dining table: 0.4, side table: 0.4, coffee machine: 0, fridge: 0, garbage can: 0,
    microwave: 0, safe: 0, sink basin: 0, stove burner: 0}
  bowl: {shelf: 3.3, coffee table: 2.7, microwave: 2.7, cabinet: 2.4, fridge: 1.7, dining table: 1.2,
    dresser: 1.2, desk: 1.1, sink basin: 1, countertop: 0.9, armchair: 0, bed: 0, coffee machine: 0,
    drawer: 0, garbage can: 0, safe: 0, sofa: 0, stove burner: 0}
  box: {sofa: 8.1, armchair: 7.3, coffee table: 5.3, desk: 2.9, dresser: 2.2, dining table: 1.1, bed: 0,
    drawer: 0, garbage can: 0, safe: 0}
  bread: {fridge: 2.6, countertop: 2.4, microwave: 2.3, dining table: 2.2, garbage can: 2.1, side table: 1.3,
    cabinet: 0, coffee machine: 0, drawer: 0, safe: 0, shelf: 0, sink basin: 0, stove burner: 0}
  butter knife: {drawer: 5, side table: 2.6, dining table: 2.3, countertop: 2.2, sink basin: 1.3, cabinet: 0,
    coffee machine: 0, fridge: 0, garbage can: 0, microwave: 0, safe: 0, shelf: 0, stove burner: 0}
  candle: {toilet: 6.6, cabinet: 3.2, drawer: 3.2, cart: 2.9, dresser: 1.2, countertop: 1.1, shelf: 1,
    side table: 0.5, armchair: 0, bathtub basin: 0, garbage can: 0, sink basin: 0, sofa: 0,
    toilet paper hanger: 0}
  cd: {safe: 16, shelf: 4.7, dresser: 3.7, drawer: 3.2, side table: 2.2, desk: 1.5, garbage can: 0.8,
    dining table: 0.5, armchair: 0, bed: 0}
  cellphone: {bed: 14.8, safe: 8.9, dresser: 4.8, desk: 3.6, armchair: 2.4, drawer: 1.9, sofa: 1.8,
    side table: 1, shelf: 0.9, dining table: 0.7, cabinet: 0, coffee machine: 0, fridge: 0, garbage can: 0,
    microwave: 0, sink basin: 0, stove burner: 0}
  cloth: {bathtub basin: 8.8, toilet: 4.4, cart: 3.9, drawer: 2.6, shelf: 1.9, dresser: 1.8, side table: 0.9,
    countertop: 0.7, sink basin: 0.7, cabinet: 0.2, bed: 0, safe: 0, toilet paper hanger: 0}
  credit card: {armchair: 12.4, sofa: 6, coffee table: 2.6, desk: 2.5, shelf: 1.7, safe: 1.4, dining table: 1,
    drawer: 1, dresser: 0.9, side table: 0.4, bed: 0, cabinet: 0, coffee machine: 0, fridge: 0,
    garbage can: 0, microwave: 0, sink basin: 0, stove burner: 0}
  cup: {cabinet: 4.5, shelf: 2.8, microwave: 2.6, sink basin: 1.9, fridge: 1.2, side table: 0.9,
    countertop: 0.8, dining table: 0.6, coffee machine: 0, drawer: 0, garbage can: 0, safe: 0,
    stove burner: 0}
  dish sponge: {cart: 10.6, bathtub basin: 8.9, toilet: 3.1, shelf: 2.1, drawer: 1.4, countertop: 1,
    cabinet: 0.9, garbage can: 0.5, coffee machine: 0, fridge: 0, microwave: 0, safe: 0, stove burner: 0,
    toilet paper hanger: 0}
  egg: {microwave: 3.1, fridge: 2.8, garbage can: 2.1, countertop: 1.5, dining table: 1.4, side table: 1.4,
    sink basin: 1.4, cabinet: 0, coffee machine: 0, drawer: 0, safe: 0, shelf: 0, stove burner: 0}
  fork: {drawer: 6.2, sink basin: 2.9, side table: 2.3, dining table: 1.7, countertop: 0.9, cabinet: 0,
    coffee machine: 0, fridge: 0, garbage can: 0, microwave: 0, safe: 0, shelf: 0, stove burner: 0}
  glass bottle: {fridge: 3.7, shelf: 2.5, cabinet: 2.3, sink basin: 2, dining table: 1.6, countertop: 1,
    coffee machine: 0, drawer: 0, garbage can: 0, stove burner: 0}
  hand towel: {bathtub basin: 9.5, toilet: 4.3, sink basin: 2.9, countertop: 1.3, garbage can: 1.2,
    cabinet: 0.8, dresser: 0, toilet paper hanger: 0}
  kettle: {stove burner: 13.2, cabinet: 4.2, shelf: 2.9, dining table: 1.9, countertop: 0.8,
    coffee machine: 0, drawer: 0, fridge: 0, garbage can: 0, microwave: 0, safe: 0}
  key chain: {sofa: 7.5, ottoman: 6.3, safe: 6.3, dresser: 4.9, armchair: 4.3, desk: 2.8, side table: 2.3,
    coffee table: 1.9, drawer: 1.5, shelf: 1, bed: 0, cabinet: 0, garbage can: 0}
  knife: {drawer: 6.7, side table: 2.2, dining table: 2.1, sink basin: 1.7, countertop: 1.4, cabinet: 0,
    coffee machine: 0, fridge: 0, garbage can: 0, microwave: 0, safe: 0, shelf: 0, stove burner: 0}
  ladle: {drawer: 5.4, cabinet: 4, dining table: 1.8, countertop: 1.4, sink basin: 1, coffee machine: 0,
    fridge: 0, garbage can: 0, microwave: 0, shelf: 0, stove burner: 0}
  laptop: {ottoman: 15.8, desk: 7.6, bed: 6.6, armchair: 3.5, sofa: 2.8, side table: 1.3, cabinet: 0,
    drawer: 0, garbage can: 0, safe: 0, shelf: 0}
  lettuce: {sink basin: 3.6, fridge: 2.4, dining table: 2.3, countertop: 2, garbage can: 1.9, side table: 0.7,
    cabinet: 0, coffee machine: 0, drawer: 0, microwave: 0, safe: 0, shelf: 0, stove burner: 0}
  mug: {coffee machine: 19.7, cabinet: 2.4, shelf: 2.1, side table: 0.7, desk: 0.5, sink basin: 0.5,
    dresser: 0.4, microwave: 0.2, armchair: 0, bed: 0, drawer: 0, garbage can: 0, safe: 0, stove burner: 0}
  newspaper: {sofa: 13.6, ottoman: 9.3, armchair: 6.8, coffee table: 4.2, garbage can: 1.1, drawer: 0.6}
  pan: {stove burner: 17.1, countertop: 2.3, dining table: 2, sink basin: 1.5, cabinet: 1.2, fridge: 0.8,
    coffee machine: 0, drawer: 0, garbage can: 0, microwave: 0, safe: 0, shelf: 0}
  pen: {dresser: 6.1, side table: 4.2, shelf: 4.1, desk: 3.7, drawer: 2.6, garbage can: 0.7, armchair: 0,
    bed: 0, cabinet: 0, coffee machine: 0, fridge: 0, microwave: 0, safe: 0, sink basin: 0, sofa: 0,
    stove burner: 0}
  pencil: {desk: 13.1, shelf: 2.8, drawer: 2.6, side table: 2.3, coffee table: 2.1, dresser: 1.4,
    garbage can: 0.5, armchair: 0, bed: 0, cabinet: 0, coffee machine: 0, fridge: 0, microwave: 0, safe: 0,
    sink basin: 0, sofa: 0, stove burner: 0}
  pepper shaker: {drawer: 3.5, shelf: 3.1, cabinet: 2.9, dining table: 2.3, side table: 2, countertop: 0.6,
    coffee machine: 0, fridge: 0, garbage can: 0, microwave: 0, safe: 0, sink basin: 0, stove burner: 0}
  pillow: {ottoman: 13.9, armchair: 13.2, sofa: 5.2, cabinet: 0, coffee table: 0, desk: 0, dining table: 0,
    drawer: 0, dresser: 0, garbage can: 0, safe: 0, shelf: 0, side table: 0}
  plate: {shelf: 3.7, cabinet: 3.1, coffee table: 1.9, fridge: 1.6, countertop: 1.5, sink basin: 1.5,
    dining table: 1.2, dresser: 1.1, microwave: 0.8, side table: 0.3, armchair: 0, coffee machine: 0,
    drawer: 0, garbage can: 0, safe: 0, sofa: 0, stove burner: 0}
  plunger: {cabinet: 11.8, bathtub basin: 0, countertop: 0, drawer: 0, dresser: 0, garbage can: 0, shelf: 0,
    side table: 0, sink basin: 0, toilet: 0, toilet paper hanger: 0}
  pot: {stove burner: 18.4, shelf: 2.5, dining table: 1.9, cabinet: 1.3, countertop: 1.2, sink basin: 1.1,
    fridge: 0.5, coffee machine: 0, drawer: 0, garbage can: 0, microwave: 0, safe: 0}
  potato: {microwave: 2.5, sink basin: 2.5, fridge: 2.3, garbage can: 2.2, countertop: 1.5, side table: 1.4,
    dining table: 1.3, cabinet: 0, coffee machine: 0, drawer: 0, safe: 0, shelf: 0, stove burner: 0}
  remote control: {armchair: 11.6, ottoman: 9.5, sofa: 8.7, coffee table: 6.6, dresser: 3, bed: 0, cabinet: 0,
    garbage can: 0, safe: 0}
  salt shaker: {drawer: 5.3, cabinet: 3.8, shelf: 1.9, dining table: 1.5, side table: 1.1, countertop: 0.7,
    coffee machine: 0, fridge: 0, garbage can: 0, microwave: 0, safe: 0, sink basin: 0, stove burner: 0}
  soap bar: {bathtub basin: 8.4, cart: 6.7, toilet: 2.7, garbage can: 2, cabinet: 1.7, drawer: 1.5,
    countertop: 0.9, shelf: 0.6, sink basin: 0.5, dresser: 0, toilet paper hanger: 0}
  soap bottle: {toilet: 7.5, cart: 3.8, garbage can: 2.6, cabinet: 1.9, countertop: 1.2, drawer: 1.2,
    side table: 0.4, bathtub basin: 0, coffee machine: 0, dresser: 0, fridge: 0, microwave: 0, safe: 0,
    sink basin: 0, stove burner: 0, toilet paper hanger: 0}
  spatula: {drawer: 5.4, dining table: 3.6, countertop: 2.4, side table: 1.2, cabinet: 0, coffee machine: 0,
    fridge: 0, garbage can: 0, microwave: 0, safe: 0, shelf: 0, stove burner: 0}
  spoon: {drawer: 5.8, side table: 3, dining table: 2.2, sink basin: 2.1, countertop: 1.1, cabinet: 0,
    coffee machine: 0, fridge: 0, garbage can: 0, microwave: 0, safe: 0, shelf: 0, stove burner: 0}
  spray bottle: {toilet: 6.6, garbage can: 3.8, cart: 2, cabinet: 1.6, countertop: 1.2, dresser: 1.1,
    drawer: 0.9, bathtub basin: 0, coffee machine: 0, fridge: 0, microwave: 0, sink basin: 0, stove burner: 0,
    toilet paper hanger: 0}
  statue: {coffee table: 18.3, dresser: 4.9, side table: 2.8, dining table: 0.8, armchair: 0, bed: 0,
    cabinet: 0, coffee machine: 0, drawer: 0, fridge: 0, garbage can: 0, microwave: 0, ottoman: 0,
    sink basin: 0, sofa: 0, stove burner: 0}
  tennis racket: {bed: 14.7, dresser: 4.6, desk: 2.9, side table: 2.4, armchair: 0, cabinet: 0, drawer: 0,
    garbage can: 0, safe: 0, shelf: 0}
  tissue box: {cart: 7.4, coffee table: 5.3, toilet: 2.5, dresser: 2.3, drawer: 2.2, side table: 2,
    shelf: 1.8, garbage can: 1.5, dining table: 0.5, armchair: 0, bathtub basin: 0, bed: 0, sink basin: 0,
    sofa: 0, toilet paper hanger: 0}
  toilet paper: {toilet paper hanger: 31, toilet: 3.4, drawer: 2.8, cabinet: 1.8, shelf: 1.1, countertop: 0.6,
    garbage can: 0.5, side table: 0.4, bathtub basin: 0, sink basin: 0}
  tomato: {microwave: 3.2, fridge: 2.4, garbage can: 1.8, sink basin: 1.8, side table: 1.6, countertop: 1.5,
    dining table: 1.5, cabinet: 0, coffee machine: 0, drawer: 0, safe: 0, shelf: 0, stove burner: 0}
  vase: {coffee table: 12.6, safe: 6.5, desk: 3.6, side table: 3.5, dining table: 1.2, armchair: 0, bed: 0,
    coffee machine: 0, drawer: 0, fridge: 0, garbage can: 0, microwave: 0, ottoman: 0, sink basin: 0, sofa: 0,
    stove burner: 0}
  watch: {coffee table: 14.2, dresser: 5.7, shelf: 3.3, side table: 1.9, dining table: 0.7, armchair: 0,
    garbage can: 0, ottoman: 0, sofa: 0}
  watering can: {coffee table: 5.3, dresser: 5.2, desk: 4.9, shelf: 3.5, cabinet: 1.1, armchair: 0,
    garbage can: 0, ottoman: 0, sofa: 0}
  wine bottle: {cabinet: 3.6, dining table: 3.3, garbage can: 2.2, countertop: 1.5, shelf: 1.2,
    coffee machine: 0, drawer: 0, microwave: 0, sink basin: 0, stove burner: 0}
never:
  hot: [alarm clock, baseball bat, basketball, book, bowl, box, butter knife, candle, cd, cellphone, cloth,
    credit card, dish sponge, fork, glass bottle, hand towel, kettle, key chain, knife, ladle, laptop,
    lettuce, newspaper, pan, pen, pencil, pepper shaker, pillow, plunger, pot, remote control, salt shaker,
    soap bar, soap bottle, spatula, spoon, spray bottle, statue, tennis racket, tissue box, toilet paper,
    vase, watch, watering can, wine bottle]
  cold: [alarm clock, baseball bat, basketball, book, box, butter knife, candle, cd, cellphone, cloth,
    credit card, dish sponge, fork, glass bottle, hand towel, kettle, key chain, knife, ladle, laptop,
    newspaper, pen, pencil, pepper shaker, pillow, plunger, remote control, salt shaker, soap bar,
    soap bottle, spatula, spoon, spray bottle, statue, tennis racket, tissue box, toilet paper, vase, watch,
    watering can]
  clean: [alarm clock, baseball bat, basketball, book, box, bread, candle, cd, cellphone, credit card,
    glass bottle, hand towel, key chain, laptop, newspaper, pen, pencil, pepper shaker, pillow, plunger,
    remote control, salt shaker, soap bottle, spray bottle, statue, tennis racket, tissue box, toilet paper,
    vase, watch, watering can, wine bottle]
landmarks:
  under:
    countertop: {cabinet: 0.6, drawer: 0.2, garbage can: 0.2}
    sink basin: {cabinet: 0.79, drawer: 0.21}
  beside:
    bathtub basin: {countertop: 0.7, bathtub basin: 0.2, drawer: 0.1}
    coffee machine: {countertop: 0.94, dining table: 0.06}
    microwave: {side table: 0.86, cabinet: 0.07, dining table: 0.05, countertop: 0.02}
    sink basin: {countertop: 0.71, sink basin: 0.13, drawer: 0.08, cabinet: 0.05, cart: 0.02, side table: 0.02}
    toaster: {countertop: 1}
