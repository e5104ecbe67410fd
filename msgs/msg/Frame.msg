# One verb with its parts. Indices point into Intent.phrases.
string verb          # pick, put, stack, release, return, or a profile's action; for a question see, where, count, exists, holding, help, history
int32[] themes
string relation      # To the goal: in, on, beside, left, right, front or behind.
int32 goal -1
bool alternative     # Another reading of the frame before it, for when that one fits nothing in view.
