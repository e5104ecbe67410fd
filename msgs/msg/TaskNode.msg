# One node of a task tree. docs/architecture.md says which fields each kind uses.
string GOAL="goal"
string ACTION="action"
string SEQUENCE="sequence"
string IF="if"
string UNTIL="until"
string WAIT="wait"
string FOR_EACH="for_each"
string GO_TO="go_to"
string CALL="call"
string FIND="find"

string kind
string name
Literal[] literals
uint32[] children    # Indices into Task.nodes.
