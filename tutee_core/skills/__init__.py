"""Skills drawn from demonstrations. `learning` finds them, and `agent` uses them."""
