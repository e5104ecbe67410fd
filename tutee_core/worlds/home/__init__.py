"""An apartment, as a world without physics. Start at `simulator`."""
