# A plan or an automaton, and how far it has come. With no stages, none is under way.
uint64 utterance     # The line that it serves.
string title         # The goal or the learned task, in words.
Stage[] stages       # The first is the start.
int32 current -1
