# One verb with its parts. Indices point into Intent.phrases, and -1 is none.
string verb          # docs/reference/language.md lists them. A profile's action goes by its name.
int32[] themes       # What it is done to.
string relation      # To the goal: in, on, beside, left, right, front, behind, under or between.
int32 goal -1
bool alternative     # Another reading of the frame before it, for when that one fits nothing in view.
string wording       # The verb as it was said, in its plain form.
int32 source -1      # Where the themes are, or are to be looked for.
int32 recipient -1
int32 tool -1        # What it is done with.
string setting       # on, off, left, right, forward, backward, around, or a state that is asked about.
float64 amount       # Metres or degrees; 0 when not said.
bool negated         # It is not to be done.
