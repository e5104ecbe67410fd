# One finished request.
uint64 utterance
string text
string source
Outcome outcome
Literal[] steps      # The actions that were completed, with objects by name.
float64[] scene      # How the table looked beforehand, as in Sighting.
Literal[] goal       # What was asked for, with objects by name.
uint64 time_ns       # When, by the wall clock.
