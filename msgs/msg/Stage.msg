# One state of a Progress. Indices point into Progress.stages, and -1 is the end.
string text          # An action, a goal or a condition, in words.
string reason        # Why it is done, when that is not plain from the request.
bool test            # It is a condition, which leads to then if it holds, and to otherwise if not.
int32 then -1
int32 otherwise -1
