# Something about the system itself that the user should be told, whatever the dialogue is doing.
string node          # The one that it is about.
string code          # docs/interfaces.md lists them.
string text
uint64 time_ns       # When, by the wall clock.
