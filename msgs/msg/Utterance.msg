# One line from a person.
uint64 id        # Nanoseconds of intake's wall clock; later lines have larger ids.
string text
string source    # Who spoke: "owner" for the terminal, "topic" for the command topic.
bool truncated   # The line was over the length limit, and text is only its start.
