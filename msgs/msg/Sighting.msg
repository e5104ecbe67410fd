# What one look showed.
builtin_interfaces/Time stamp
Thing[] things
float64 table        # Height of the table top.
float64 gap          # Distance between the fingers.
float64[] scene      # A unit vector for how the table looks as a whole; empty for an empty table.

# A world without physics tells these instead of shapes.
Literal[] facts      # What is seen to be true.
Literal[] settled    # Patterns, with ?x for anything. Whatever fits one and is not in facts is false.
