# What one camera frame showed.
builtin_interfaces/Time stamp
Thing[] things
float64 table        # Height of the table top.
float64 gap          # Distance between the fingers.
float64[] scene      # A unit vector for how the table looks as a whole; empty for an empty table.
