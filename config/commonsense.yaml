# What the robot takes for granted about a home, until it has seen or been told better. Model-written.
version: 1

kept:  # Each name is as it reads before "is usually kept" or "are usually kept".
  in the fridge: [milk, butter, cheese, eggs, yoghurt, yogurt, juice, beer, soda, meat, ham,
    lettuce, carrots, tomatoes, vegetables, leftovers, ketchup]
  in the freezer: [ice, ice cream]
  in the fruit bowl: [fruit, apples, bananas, oranges, pears, lemons]
  in the pantry: [bread, cereal, rice, pasta, flour, sugar, salt, coffee, tea, biscuits, cookies,
    snacks, potatoes, onions, cans, jars]
  in a kitchen cupboard: [plates, bowls, mugs, wine glasses, trays, pans, pots, bottles]
  in a kitchen drawer: [cutlery, forks, knives, spoons, scissors, napkins]
  by the sink: [sponges, soap, dish towels]
  in the bathroom: [towels, toothbrushes, toothpaste, shampoo, combs, toilet paper]
  in the medicine cabinet: [medicine, pills, bandages]
  in the wardrobe: [clothes, shirts, trousers, dresses, sweaters, socks]
  on the bed: [pillows, blankets]
  by the front door: [keys, shoes, coats, jackets, umbrellas]
  on a desk: [pens, pencils, paper, notebooks, laptops, staplers, chargers]
  on a bookshelf: [books, magazines]
  by the television: [remotes, remote controls]
  in the toy box: [toys, blocks, balls, dolls]
  in the toolbox: [tools, hammers, screwdrivers, pliers, wrenches, screws, tape]
  in the cleaning cupboard: [brooms, mops, buckets, vacuum cleaners]

rooms:
  kitchen: [fridge, freezer, microwave, stove, oven, counter, cupboard, cabinet, drawer, pantry, sink,
    bin, coffee maker, kettle, dishwasher, fruit bowl]
  living room: [sofa, coffee table, bookshelf, television, lamp, plant, armchair]
  bedroom: [bed, wardrobe, nightstand, dresser]
  bathroom: [bath, shower, toilet, medicine cabinet, washing machine]
  study: [desk, bookshelf]

# Things that serve one purpose may stand in for each other. WordNet adds their kinds.
purposes:
  drink, beverage: [beverage, juice, water, coffee, tea, milk, soda]
  eat, food, snack: [solid food, foodstuff, bread, cereal, cornflakes, cutlets, egg, cheese, apple,
    banana, orange, sandwich]
  fruit: [edible fruit, apple, banana, orange]
  read: [book, newspaper, magazine]
  write: [pen, pencil, marker]
  wear, clothing, clothes: [clothing, shirt]
  drink container: [can, bottle, mug, cup, glass, flask]
  dish, crockery: [plate, bowl, tray, saucer, platter]
  cutlery: [fork, spoon]
  toy: [block, ball, doll]
  bedding: [blanket, pillow, duvet]
  cloth: [towel, sponge, napkin, tissue]
