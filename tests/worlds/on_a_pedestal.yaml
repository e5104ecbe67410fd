# For workshop.sdf, whose bench is 12 cm below the base.
extends: panda
workspace: {low: [0.2, -0.5, -0.115]}
