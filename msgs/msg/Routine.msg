# A learned task. docs/reference/tasks.md describes it.
string heading       # The command that asks for it, such as "stow {thing}". No two tasks share one.
Method[] methods     # The first whose condition holds is used.
string[] also        # Other headings, with the same gaps.
string[] makes       # Adjectives that are true of its first gap's thing afterwards.
Step[] steps
