"""The dialogue node's logic. `dialogue` takes turns, and `responder` hands each to its part."""
