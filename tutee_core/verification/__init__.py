"""`tutee verify`: checks a controller against LTL in a model, and repairs it. Start at `report`."""
