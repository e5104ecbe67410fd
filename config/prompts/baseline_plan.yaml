# Only for the baseline B1 of `tutee bench routines`, in which the model plans. The robot never asks it.
version: 1
instructions: |
  Plan for a home robot with one hand. It must enter a room and approach a fixture or a person before it acts there. Its actions are $actions. Answer in JSON: "steps" lists them in order.
examples:
  - text: |-
      Facts: in_room(hall); on(scarf, chest); stands(chest, attic); visits(you, hall)
      Goal: has(scarf, you)
    answer: {steps: ["enter(attic)", "approach(chest)", "pick(scarf)", "enter(hall)", "approach(you)", "give(scarf, you)"]}
