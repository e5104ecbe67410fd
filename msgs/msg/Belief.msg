# A snapshot of what the robot takes to be true.
uint64 version       # Later snapshots have larger versions.
builtin_interfaces/Time stamp
Thing[] things
Literal[] facts
float64 table
string held          # The id of what is in the hand, or empty.
float64[] scene      # As in Sighting.
