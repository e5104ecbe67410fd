# What an utterance means, before it is matched to the world.
string COMMAND="command"
string QUESTION="question"
string FRAGMENT="fragment"
string STOP="stop"
string CANCEL="cancel"
string RESUME="resume"
string YES="yes"
string NO="no"
string CHAT="chat"
string UNKNOWN="unknown"

Utterance utterance
string kind
Frame[] frames
Phrase[] phrases
string reason        # For UNKNOWN, why; for CHAT, greeting or thanks.
