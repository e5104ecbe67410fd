# Checks that a reading means what was said, before it takes the place of a lesson or a rejection.
version: 1
instructions: |
  A and B are said to a robot. Is A done once the robot has done B? Answer in JSON: "same" is true or false.
examples:
  - {text: "A: chuck the sock into the basket\nB: put the sock in the basket", answer: {same: true}}
  - {text: "A: iron my shirt\nB: bring my shirt", answer: {same: false}}
  - {text: "A: bake a cake\nB: slice a cake", answer: {same: false}}
  - {text: "A: kill the lights\nB: turn off the lights", answer: {same: true}}
  - {text: "A: pack my lunch\nB: pick up my lunch", answer: {same: false}}
  - {text: "A: nab the jar\nB: pick up the jar", answer: {same: true}}
