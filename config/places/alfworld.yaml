# The chance of finding a kind of thing in one such place, for each step that it takes to look.
# Counted by tools/learn_alfworld.py in the valid_train games of ALFWorld (Shridhar et al., ICLR
# 2021; MIT).
version: 1

places:
  alarm clock: {dining table: 0.531, desk: 0.486, dresser: 0.391, side table: 0.353, shelf: 0.142}
  apple: {dining table: 0.304, garbage can: 0.265, side table: 0.244, fridge: 0.195, countertop: 0.192,
    sink basin: 0.132, microwave: 0.122}
  baseball bat: {bed: 0.658, dining table: 0.363, side table: 0.208}
  basketball: {bed: 0.658, desk: 0.423, dresser: 0.335, side table: 0.208}
  bath towel: {towel holder: 0.863, countertop: 0.071}
  book: {bed: 0.627, tv stand: 0.439, sofa: 0.392, desk: 0.372, dining table: 0.345, countertop: 0.273,
    dresser: 0.26, coffee table: 0.259, side table: 0.081, cabinet: 0.042, armchair: 0.026, shelf: 0.013,
    drawer: 0.012}
  bowl: {desk: 0.655, tv stand: 0.413, dining table: 0.292, dresser: 0.284, coffee table: 0.263,
    side table: 0.162, countertop: 0.155, fridge: 0.144, sink basin: 0.081, shelf: 0.072, microwave: 0.036,
    cabinet: 0.027}
  box: {dining table: 0.595, dresser: 0.406, coffee table: 0.352, desk: 0.338, sofa: 0.321, tv stand: 0.208,
    ottoman: 0.165, side table: 0.091, armchair: 0.052, shelf: 0.032, cabinet: 0.009}
  bread: {dining table: 0.436, countertop: 0.28, side table: 0.177, fridge: 0.142, garbage can: 0.01,
    microwave: 0.01}
  butter knife: {dining table: 0.487, countertop: 0.377, side table: 0.19, sink basin: 0.081, drawer: 0.015}
  candle: {toilet: 0.491, dresser: 0.468, side table: 0.433, dining table: 0.422, cart: 0.402,
    countertop: 0.357, coffee table: 0.331, shelf: 0.293, cabinet: 0.066, drawer: 0.028}
  cd: {dresser: 0.391, desk: 0.39, dining table: 0.377, side table: 0.243, garbage can: 0.14, safe: 0.089,
    shelf: 0.084, armchair: 0.081, cabinet: 0.058, drawer: 0.038}
  cellphone: {bed: 0.48, desk: 0.372, coffee table: 0.363, sofa: 0.352, dresser: 0.334, dining table: 0.236,
    countertop: 0.19, armchair: 0.177, side table: 0.126, safe: 0.111, shelf: 0.074, drawer: 0.026}
  cloth: {bathtub basin: 0.481, desk: 0.423, cart: 0.319, dresser: 0.298, countertop: 0.238, shelf: 0.163,
    side table: 0.151, armchair: 0.129, cabinet: 0.124, sink basin: 0.1, toilet: 0.099, drawer: 0.051,
    garbage can: 0.021, laundry hamper: 0}
  credit card: {coffee table: 0.406, tv stand: 0.361, countertop: 0.346, dresser: 0.311, desk: 0.304,
    dining table: 0.282, ottoman: 0.268, sofa: 0.259, side table: 0.205, armchair: 0.15, shelf: 0.077,
    safe: 0.05, drawer: 0.04}
  cup: {dining table: 0.255, fridge: 0.174, countertop: 0.15, sink basin: 0.142, side table: 0.111,
    shelf: 0.109, microwave: 0.071, cabinet: 0.016}
  desk lamp: {side table: 0.449, desk: 0.424, dresser: 0.334, coffee table: 0.303, shelf: 0.017}
  dish sponge: {toilet: 0.398, bathtub basin: 0.36, dining table: 0.357, cart: 0.319, countertop: 0.227,
    side table: 0.111, sink basin: 0.096, shelf: 0.085, garbage can: 0.078, drawer: 0.023, cabinet: 0.022}
  egg: {garbage can: 0.26, sink basin: 0.259, fridge: 0.204, dining table: 0.157, countertop: 0.155,
    side table: 0.111, microwave: 0.104}
  floor lamp: {sink basin: 0.493}
  fork: {dining table: 0.456, countertop: 0.341, side table: 0.244, sink basin: 0.154, drawer: 0.031}
  glass bottle: {dining table: 0.445, countertop: 0.239, sink basin: 0.179, shelf: 0.119, fridge: 0.079,
    garbage can: 0.06, cabinet: 0.018, microwave: 0.015}
  hand towel: {hand towel holder: 0.786, cart: 0.235, countertop: 0.19, side table: 0.151,
    bathtub basin: 0.081, toilet: 0.056, shelf: 0.032, garbage can: 0.021, sink basin: 0.013, drawer: 0.003,
    cabinet: 0.002}
  houseplant: {desk: 0.569, coffee table: 0.367, dining table: 0.342, tv stand: 0.33, countertop: 0.271,
    side table: 0.211, dresser: 0.194, shelf: 0.054, cabinet: 0.007}
  kettle: {countertop: 0.252, dining table: 0.192, side table: 0.184, stove burner: 0.158, sink basin: 0.056,
    cabinet: 0.018, shelf: 0.013}
  key chain: {dining table: 0.441, dresser: 0.388, desk: 0.366, tv stand: 0.27, safe: 0.258, armchair: 0.238,
    coffee table: 0.218, sofa: 0.217, side table: 0.172, ottoman: 0.114, shelf: 0.058, cabinet: 0.041,
    drawer: 0.037}
  knife: {dining table: 0.461, countertop: 0.392, side table: 0.111, sink basin: 0.051, drawer: 0.023}
  ladle: {dining table: 0.519, countertop: 0.375, sink basin: 0.049, drawer: 0.032, cabinet: 0.013}
  laptop: {bed: 0.676, dining table: 0.497, desk: 0.35, tv stand: 0.316, sofa: 0.307, coffee table: 0.184,
    dresser: 0.152, ottoman: 0.114, armchair: 0.09, side table: 0.08}
  lettuce: {dining table: 0.535, countertop: 0.257, side table: 0.177, fridge: 0.161, sink basin: 0.061,
    garbage can: 0.01}
  mirror: {dresser: 0.368, countertop: 0.333}
  mug: {desk: 0.442, side table: 0.324, coffee machine: 0.318, dresser: 0.307, dining table: 0.279,
    countertop: 0.243, sink basin: 0.155, fridge: 0.147, shelf: 0.09, microwave: 0.068, cabinet: 0.013}
  newspaper: {dining table: 0.46, sofa: 0.353, coffee table: 0.332, ottoman: 0.276, dresser: 0.223,
    armchair: 0.144, shelf: 0.122, side table: 0.074, garbage can: 0.043, drawer: 0.02, cabinet: 0.009}
  pan: {stove burner: 0.222, countertop: 0.216, dining table: 0.121, side table: 0.111, fridge: 0.032,
    sink basin: 0.009, cabinet: 0.004}
  paper towel roll: {dining table: 0.405, side table: 0.296, garbage can: 0.186, countertop: 0.182,
    shelf: 0.115}
  pen: {dining table: 0.574, desk: 0.509, dresser: 0.413, countertop: 0.389, coffee table: 0.33,
    side table: 0.253, shelf: 0.074, garbage can: 0.048, drawer: 0.02}
  pencil: {dining table: 0.469, coffee table: 0.463, desk: 0.418, side table: 0.333, dresser: 0.289,
    countertop: 0.241, shelf: 0.103, garbage can: 0.092, drawer: 0.038}
  pepper shaker: {side table: 0.444, dining table: 0.316, countertop: 0.221, shelf: 0.137, drawer: 0.029,
    cabinet: 0.027}
  pillow: {bed: 0.84, sofa: 0.688, ottoman: 0.191, armchair: 0.09}
  plate: {dining table: 0.369, coffee table: 0.232, countertop: 0.208, side table: 0.111, shelf: 0.077,
    fridge: 0.075, microwave: 0.037, sink basin: 0.03, cabinet: 0.028}
  plunger: {cart: 0.353, cabinet: 0.02}
  pot: {stove burner: 0.329, dining table: 0.133, side table: 0.111, countertop: 0.089, fridge: 0.057,
    shelf: 0.011, sink basin: 0.009, cabinet: 0.001}
  potato: {side table: 0.476, dining table: 0.324, countertop: 0.256, sink basin: 0.209, fridge: 0.175,
    garbage can: 0.116, microwave: 0.11}
  remote control: {desk: 0.527, coffee table: 0.434, tv stand: 0.407, dresser: 0.393, sofa: 0.354,
    dining table: 0.257, armchair: 0.197, ottoman: 0.191, side table: 0.128, shelf: 0.043, drawer: 0.039}
  salt shaker: {dining table: 0.413, side table: 0.311, countertop: 0.178, shelf: 0.137, drawer: 0.027,
    cabinet: 0.023}
  shower glass: {countertop: 0.333, shelf: 0.194}
  soap bar: {countertop: 0.5, toilet: 0.331, cart: 0.319, side table: 0.242, shelf: 0.216, sink basin: 0.198,
    bathtub basin: 0.132, garbage can: 0.113, cabinet: 0.045, drawer: 0.039}
  soap bottle: {toilet: 0.457, dining table: 0.377, side table: 0.37, cart: 0.319, countertop: 0.276,
    garbage can: 0.185, shelf: 0.148, cabinet: 0.026, drawer: 0.001}
  spatula: {dining table: 0.462, countertop: 0.333, side table: 0.177, sink basin: 0.081, drawer: 0.037}
  spoon: {dining table: 0.411, side table: 0.311, countertop: 0.263, sink basin: 0.249, drawer: 0.048}
  spray bottle: {cart: 0.485, countertop: 0.431, dresser: 0.409, toilet: 0.404, dining table: 0.395,
    side table: 0.333, garbage can: 0.188, toaster: 0.143, shelf: 0.119, cabinet: 0.035, drawer: 0.002}
  statue: {coffee table: 0.49, dining table: 0.461, countertop: 0.392, desk: 0.376, dresser: 0.349,
    tv stand: 0.27, side table: 0.226, shelf: 0.155}
  teddy bear: {bed: 0.679}
  television: {tv stand: 0.648, dresser: 0.542, coffee table: 0.229}
  tennis racket: {bed: 0.658, desk: 0.423, dresser: 0.335, side table: 0.208}
  tissue box: {dining table: 0.55, desk: 0.538, cart: 0.482, dresser: 0.425, countertop: 0.384,
    coffee table: 0.363, tv stand: 0.359, side table: 0.315, toilet: 0.255, shelf: 0.18, garbage can: 0.034,
    drawer: 0.018, cabinet: 0.013}
  toilet paper: {toilet: 0.413, shelf: 0.337, side table: 0.333, cart: 0.319, dresser: 0.298,
    countertop: 0.268, toilet paper hanger: 0.216, garbage can: 0.133, cabinet: 0.085, drawer: 0.034}
  tomato: {dining table: 0.365, side table: 0.244, countertop: 0.23, fridge: 0.22, garbage can: 0.153,
    sink basin: 0.111, microwave: 0.005}
  vase: {dining table: 0.395, dresser: 0.39, desk: 0.376, countertop: 0.372, tv stand: 0.35,
    coffee table: 0.272, side table: 0.226, shelf: 0.202, cabinet: 0.028}
  watch: {tv stand: 0.535, dresser: 0.437, dining table: 0.422, coffee table: 0.283, side table: 0.155,
    shelf: 0.098, drawer: 0.014}
  watering can: {coffee table: 0.463, dresser: 0.335, side table: 0.166, shelf: 0.062, drawer: 0.027,
    cabinet: 0.02}
  window: {dresser: 0.368, countertop: 0.357, shelf: 0.065}
  wine bottle: {dining table: 0.477, countertop: 0.24, garbage can: 0.207, side table: 0.184, shelf: 0.108,
    fridge: 0.03, cabinet: 0.021}
