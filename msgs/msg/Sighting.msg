# What one camera frame showed.
builtin_interfaces/Time stamp
Thing[] things
float64 table        # Height of the table top.
float64 gap          # Distance between the fingers.
