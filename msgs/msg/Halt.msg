# Abandon every request that was heard before this utterance.
uint64 utterance
