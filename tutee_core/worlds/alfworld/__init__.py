"""ALFWorld's text games as a world without physics. Start at `game`."""
