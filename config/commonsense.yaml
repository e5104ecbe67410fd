# Where things are usually kept in a home, for when the robot has neither seen one nor been told.
# Model-written. Each name is as it reads before "is usually kept" or "are usually kept".
version: 1

kept:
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
