# A noun phrase. Indices point at earlier entries of Intent.phrases.
string text
string determiner    # the, any, all, it, them or there
uint32 count         # How many were asked for; 0 when no number was said.
string noun          # Singular; empty for "one" or "thing".
string[] adjectives
string rank          # left, right, near, far, middle, top, bottom, big, small, tall, short, other, last
uint32 ordinal       # "The second from the left" is rank left, ordinal 2; 0 when not said.
string relation      # To the anchors: in, on, under, beside, left, right, front, behind, between, closest, furthest, with or of.
int32[] anchors      # Two for "between", and otherwise at most one.
int32[] exceptions
