# The words of a robot on a base. Its camera names objects by tabletop.yaml. A word that is listed
# here fits only its own kind, so "can" and "bottle" are left out, and fit a soup can too.
version: 1
nouns:
  living room: {also: [lounge, sitting room]}
  dining room: {}
  kitchen: {}
  bedroom: {}
  bathroom: {also: [washroom]}
  study: {also: [office]}
  coffee table: {}
  counter: {also: [worktop, countertop]}
  desk: {}
  block: {also: [cube, toy block, brick]}
  ball: {also: [sphere]}
  mug: {also: [cup, coffee mug]}
  bowl: {also: [cereal bowl, dish]}
  plate: {also: [dinner plate, dish]}
  tray: {also: [serving tray]}
  jam jar: {also: [jar, jelly jar]}
colours: {red: {}, orange: {}, yellow: {}, green: {}, cyan: {also: [turquoise]}, blue: {},
  purple: {also: [violet]}, pink: {}, brown: {}, black: {}, white: {}, grey: {also: [gray]}}
