# Something that the user should know. One topic carries all kinds, so that they stay in order.
string SAID="said"
string ACTION="action"
string RESULT="result"
string WAITING="waiting"

string kind
string text          # What is said, the action in words, or the result's reason.
string name          # The dialogue act, the action, the result's code, or what the robot waits for.
string status        # Of an action (started, done, failed, stopped) or a result (see Outcome); or the tone of what is said (glad, sorry or empty); or goes_on for a wait that the robot will end by itself.
uint64 utterance     # The line that led to it; 0 at start-up.
