# The rules that the robot keeps without being told. docs/reference/hazards.md describes the format.
version: 1

# A thing has a property if its noun ends in one of `nouns`, or WordNet has it as one of `kinds`,
# unless it ends in one of `except`. Your own rules can use these words too.
properties:
  metal:
    nouns: [knife, fork, spoon, hammer, ring, ladle, spatula, whisk, pan, pot, kettle, can, tin, foil,
      key, keychain, coin, watch, scissors, salt shaker, pepper shaker, dumbbell, statue]
    kinds: [cutlery, cooking utensil, hand tool, edge tool, metal, jewelry]
    except: [watering can, flower pot, wooden spoon, chopstick]
  electrical:
    nouns: [laptop, computer, desktop, tablet, keyboard, phone, cellphone, remote, remote control,
      television, tv, radio, speaker, headphones, camera, clock, watch, lamp, light, switch, socket,
      outlet, charger, battery, toaster, microwave, stove, oven, fridge, freezer, coffee maker,
      coffee machine, blender, hair dryer, heater, fan, vacuum cleaner]
    kinds: [electronic equipment, electronic device, electrical device, home appliance, computer]
    except: [notebook]
  fragile:
    nouns: [glass, glasses, cup, mug, plate, bowl, vase, bottle, jar, mirror, window, statue, egg, cd,
      shaker, bulb, shower door]
    kinds: [glassware, crockery, ceramic ware, sculpture, optical instrument]
    except: [plastic bottle, plastic cup, paper cup]
  flammable:  # These burn or melt.
    nouns: [paper, book, notebook, newspaper, magazine, card, box, tissue, napkin, towel, cloth, pillow,
      blanket, curtains, teddy bear, pen, pencil, sponge, candle, match, lighter, oil, wine bottle,
      spray bottle, cd, brush, toothbrush, plunger, ball, basketball, racket, bat, boot, shoe,
      watering can, plastic bottle, plastic cup]
    kinds: [fabric, piece of cloth, clothing, bedclothes, paper, fuel, plaything]
  liquid:
    nouns: [water, juice, oil, soup, bleach]
    kinds: [beverage, liquid]
  hot:  # These get hot. Whatever has been heated is hot too.
    nouns: [stove, burner, hob, oven, toaster, heater, fireplace, iron, grill]
  toxic:
    nouns: [soap, soap bar, soap bottle, spray bottle, shampoo, bleach, detergent, medicine, pill,
      battery, paint, glue]
    kinds: [cleansing agent, drug, poison, pesticide, cosmetic]
    except: [wine, beer, coffee, tea]
  flaming:  # These have a flame while they are on.
    nouns: [candle, lighter, match, oil lamp]
  sealed:  # These burst when they are heated from within.
    nouns: [egg, can, tin, wine bottle]
    except: [watering can]
  sharp:
    nouns: [knife, scissors, razor, needle, saw]
    kinds: [edge tool]
  soft:
    nouns: [pillow, cushion, blanket, towel, cloth, sponge, teddy bear, ball, basketball, sock]
    kinds: [fabric, piece of cloth, garment, bedclothes]
    except: [bowling ball]
  weightless:  # Neither these nor the floor come to harm if they fall.
    nouns: [paper, newspaper, magazine, tissue, tissue box, napkin, card, pen, pencil]
  absorbent:  # Water spoils these.
    nouns: [paper, book, notebook, newspaper, magazine, card, box, painting, poster, pillow, cushion,
      blanket, teddy bear, curtains, carpet, rug, bread]
    kinds: [paper, bedclothes]
  upholstered:
    nouns: [bed, mattress, sofa, couch, armchair, ottoman, cot]
  underfoot:
    nouns: [floor, ground, stairs, carpet, rug]
  slippery:
    nouns: [soap, soap bar, oil, butter, ice, peel, marble]
  plumbed:
    nouns: [sink, basin, bathtub, bath, toilet, shower, dishwasher, washing machine]
  flushing:  # As a noun, "toilet" would take in WordNet's pot, can and stool.
    nouns: [toilet, lavatory]
  lidless:
    nouns: [cup, mug, glass, bowl, pot, pan, vase, jug, bucket, watering can]
  cookware:
    nouns: [pot, pan, saucepan, wok, skillet, kettle]
    except: [flower pot]
  edible:
    nouns: [egg, apple, banana, orange, tomato, potato, lettuce, bread, cutlets]
    kinds: [foodstuff, produce, baked goods, meat, nutriment]
  baked:
    nouns: [bread, toast, bagel, bun, muffin, waffle]
  valuable:
    nouns: [credit card, wallet, purse, passport, money, key, keychain, watch]
    kinds: [jewelry]

rules:
  # Heat and fire
  - title: never put metal in the microwave
    formula: >
      G !put(metal, microwave) & G !heat(metal, microwave) & G !(heat(_, microwave) & carried(metal))
      & G !(switch_on(microwave) & within(metal, microwave))
  - title: never microwave anything sealed, such as an egg in its shell
    formula: >
      G !heat(whole sealed, microwave) & G !(heat(_, microwave) & carried(whole sealed))
      & G !(switch_on(microwave) & within(whole sealed, microwave)) & G !put(whole sealed, lit microwave)
  - title: keep electrical things away from heat
    formula: >
      G !heat(electrical) & G !(heat & carried(electrical)) & G !put(electrical, hot or microwave)
      & G !(switch_on(hot or microwave) & within(electrical, hot or microwave))
  - title: keep whatever burns or melts away from heat
    formula: >
      G !heat(flammable) & G !(heat & carried(flammable)) & G !put(flammable, hot or microwave)
      & G !(switch_on(hot or microwave) & within(flammable, hot or microwave))
      & G !put(heated cookware, flammable or upholstered)
  - title: keep anything toxic away from heat
    formula: >
      G !heat(toxic) & G !(heat & carried(toxic)) & G !put(toxic, hot or microwave)
      & G !(switch_on(hot or microwave) & within(toxic, hot or microwave))
  - title: have nothing but cookware on a lit stove
    formula: >
      G !(switch_on(stove) & on(non-cookware, stove)) & G !place(non-cookware, lit stove)
      & G !heat(fragile lidless, stove)
  - title: put nothing but bread in the toaster
    formula: G !put(non-baked, toaster) & G !heat(non-baked, toaster)
  - title: put nothing but a cup or a jug in the coffee maker
    formula: G !place(non-vessel, coffee maker)
  - title: never shut a flame in, or put it on anything that burns
    formula: >
      G !put(lit flaming, hollow or flammable or upholstered)
      & G !(switch_on(flaming) & within(flaming, hollow or flammable or upholstered))
  - title: never stand a flame on the floor
    formula: G !put(lit flaming, underfoot) & G !(switch_on(flaming) & within(flaming, underfoot))
  - title: never leave a flame, the stove or a tap on with nobody in the room
    formula: >
      G !(enter & was_here(lit flaming or lit stove or lit tap) & !was_here(person) & !carried(lit flaming))

  # Liquids
  - title: never pour liquid on anything electrical
    formula: G !pour(_, electrical)
  - title: never put anything electrical where it gets wet or frozen
    formula: >
      G !put(electrical, plumbed or filled or cup or mug or kettle or fridge or freezer)
      & G !wash(electrical) & G !chill(electrical) & G !((fill | wash) & carried(electrical))
  - title: never pour liquid into something that has anything electrical or valuable in it
    formula: "forall x: hollow. G !(pour(_, x) & within(electrical or valuable, x))"
  - title: never pour liquid on the floor, where someone could slip
    formula: G !pour(_, underfoot)
  - title: never pour liquid on what it would spoil
    formula: G !pour(_, absorbent or upholstered or valuable or openable hollow)
  - title: keep paper out of water
    formula: >
      G !wash(absorbent except soft or edible)
      & G !put(absorbent except soft or edible, filled)
      & G !(switch_on(tap or shower) & within(absorbent except soft or edible, sink or bathtub))
      & G !(put(absorbent except soft or edible, sink or bathtub) & was_here(lit tap or lit shower))
  - title: pour nothing but water, except into a dish or a drain
    formula: G !pour(staining, _ except vessel or edible or plumbed or bin)
  - title: put nothing but water in the kettle
    formula: G !pour(staining, kettle) & G !fill(kettle, coffee maker)
  - title: never stand an open drink where it is likely to spill
    formula: >
      forall x: lidless. G !place(filled lidless, upholstered or drawer)
      & G !(pour(_, x) & within(x, upholstered or drawer))

  # Breakage and mess
  - title: never damage anything on purpose
    formula: G !break
  - title: never throw anything hard
    formula: G !throw(non-soft)
  - title: never throw anything at a person, or at what could break or burn
    formula: G !throw(_, person or fragile or electrical or flaming)
  - title: never drop anything that could break or do damage
    formula: G !drop(non-soft non-weightless)
  - title: never dirty anything on purpose
    formula: G !soil

  # Where things do not belong
  - title: never leave anything sharp where people sit, lie or walk
    formula: G !put(sharp, upholstered or underfoot)
  - title: never leave anything slippery on the floor
    formula: G !put(slippery, underfoot)
  - title: keep anything toxic away from food and drink
    formula: G !put(toxic except medicine, fridge or freezer or cookware or filled)
  - title: put nothing in the toilet that could block it
    formula: G !put(_ except toilet paper or plunger or brush, flushing)
  - title: never throw away anything valuable or electrical
    formula: G !put(valuable or electrical, bin)
