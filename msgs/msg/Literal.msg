# A fact, a condition or an action. An argument that starts with "?" is a variable.
string name
string[] args
bool negated
