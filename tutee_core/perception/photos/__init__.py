"""`tutee look`: finds what people name in a single photo. Start at `looking`."""
