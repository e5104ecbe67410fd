"""Lines about tasks themselves. A task may have any name, so only their fixed words are read."""

from __future__ import annotations

import re

from tutee_core.language import chunks, lexicon
from tutee_core.language.intents import Directive

_NUMBER = "|".join((r"\d{1,4}", *lexicon.NUMBERS.values()))
_ORDINAL = "|".join((r"\d{1,4}(?:st|nd|rd|th)", *lexicon.ORDINALS, "last", "final", "previous"))
_PARTS = {
    "TASK": r"(?P<task>[^,.]+?)",
    "WORDS": r"(?P<words>.+?)",
    "STEP": rf"(?P<step>step (number )?({_NUMBER})|(the |that )?({_ORDINAL}) step|"
    r"(that|this) step|the step (where you|in which you|that|about|with|to) [^,.]+?|"
    r"the [^,.]+? step)",
    "OF": r"(of|in|from|for|to|when you|whenever you)",
    "NAMED": r"(the |that |this )?"
    r"((task|skill|routine|lesson)( called| named| to)? |how (to|you) )?",
    "I_WILL": r"(i ((want|would like|am going|need) to|will|wanna|can)|let me|(can|may) i)",
    "COUNT": rf"(?P<words>(the |your |my )?(last |previous )?({_NUMBER}) (more )?"
    r"(steps?|times|things?|changes?|moves?|commands?)|twice|thrice|everything|"
    r"(it |that )?all( of (it|that|this))?)",
    "LAST": r"(that|it|this|(the|that|your|my) (last |previous )?"
    r"(step|move|change|edit|thing|one|action|command)( you did)?|what you (just )?did)",
    "REGRET": r"(no|wait|hang on|hold on|sorry|oops|please|wrong|my (mistake|bad)|"
    r"(that|the last step) (was|is) (wrong|a mistake|not right)) ([,.] )?",
    "END": r"((that|this) (is|will be|would be|was|should be) (about )?(all|it|everything|the end|"
    r"the (whole|entire) (task|thing)|the (last|final) step|the (task|lesson))( there is to it)?"
    r"( for (that|this|now)( one| task)?)?|that (will|should) do( it)?|that does it|"
    r"((we|you|i|it|that) (are|am|is|have|has) )?(all |now )?(done|finished|complete)"
    r"( teaching( you)?| (with )?(that|this|the (lesson|task))( one)?)?|the end|voila|"
    r"(end|finish)( of)?( the| this)?( lesson| task| teaching)?|(there is |there are )?"
    r"(nothing (else|more)|no (more|other|further)( steps)?)( to (it|do))?|"
    r"(the )?(lesson|task) (is )?(over|done|finished|complete)|stop (watching|learning|teaching)|"
    r"(that|this) is how (you|to|we|i) [^,.]+|that is how it is done|you (have )?got it|"
    r"that (completes|finishes|concludes|ends) [^,.]+|there you (go|have it)|save (it|that))",
}
_PATTERNS = {
    "finish": ("END( [,.] (and )?END)*", "WORDS ([,.] (and )?|and )(then |now )?END"),
    "cancel": (
        r"(cancel|abort|abandon|quit|drop|scrap|forget( about)?|never mind|stop) "
        r"(the |this |that )?(whole )?(lesson|teaching)",
        r"i do not want to teach (you )?(this|that|it)( any ?more)?",
    ),
    "undo": (
        r"(REGRET)*(undo|revert|reverse)( LAST| COUNT| LAST COUNT)?",
        r"(REGRET)*(take (LAST|COUNT) back|take back (LAST|COUNT)|go back (a step|COUNT))",
        r"(REGRET)*((that|the last step) was (wrong|a mistake)|wrong|my mistake) ([,.] )?"
        r"scratch that",
        r"put (everything|things) back( (the way|how|as|where) (it was|they were))?",
    ),
    "redo": (r"redo( LAST| COUNT)?", r"undo (the|that|my|your) (last )?undo"),
    "list": (
        r"((what|which) (tasks|skills|routines|lessons)|what( else)?) (do you know( how to do)?|"
        r"have you learn(ed|t)|did you learn|(have i|did i) (taught|teach) you)( so far)?",
        r"(list|show( me)?|tell me) (all )?((the |your )?(learned )?(tasks|skills|routines)"
        r"( that)?( you know)?|(what|everything) you (know|have learn(ed|t)))",
    ),
    "how": (
        r"how (do|would|will|should) (you|i|we) TASK",
        r"(tell me|show me|explain( to me)?|do you (know|remember)|describe) how (you|to) TASK",
        r"(what are|list|show me|tell me) the steps( (of|for|in|to) NAMED TASK| so far)?",
        r"what (do you do (to|when i say)|does it mean to) TASK",
        r"what does TASK mean",
        r"what have (you|we) (got )?so far|what (do you|do we) have so far",
    ),
    "improvise": (
        r"(work|figure) (it|that) out( (for |by )?yourself| on your own)?",
        r"(try|do) (it|that) ((by )?yourself|on your own)|have a (go|try)",
    ),
    "watch": (
        r"watch( me( do (it|this|that))?| this| closely| carefully| what i do| how i do it)?",
        r"watch (me|how i|as i|while i) TASK",
        r"watch( me)? [,.] (this is how (you|to|i)|I_WILL( show you how to)?) TASK",
        r"I_WILL (show you|demonstrate)( how( to do it| it is done)?)?( [,.] watch( me)?)?",
        r"I_WILL (show you|demonstrate) how (to|you|i) TASK [,.] watch( me)?",
    ),
    "teach": (
        r"(I_WILL (teach|show|tell) you|I_WILL explain|(let us |time to )?learn|"
        r"i (want|would like) you to learn|this is) "
        r"(how to|how you|to|about|the task|a (new )?(task|skill)( called| named| ,)) "
        r"TASK( [,.] WORDS)?",
        r"here is how (to|you) TASK",
        r"(I_WILL teach you|(let us )?learn)( something( new)?| a (new )?(task|skill|trick))?",
        r"(I_WILL teach you|new task( ,)?) TASK( [,.] WORDS)?",
    ),
    "rename": (
        r"(rename|change the name of) NAMED TASK (to|as) WORDS",
        r"OF NAMED TASK [,.] change the name to WORDS",
        r"(call|name) (that|this|the) (task|skill|routine) WORDS",
        r"(call|name) (it|that|this) WORDS",
    ),
    "delete": (
        r"(delete|remove|drop|forget|erase|skip|leave out|take out|get rid of) "
        r"STEP( OF NAMED TASK)?",
        r"OF NAMED TASK [,.] (delete|remove|drop|forget|erase|skip|leave out) STEP",
    ),
    "change": (
        r"(change|replace|edit|swap) STEP( OF NAMED TASK)? "
        r"(to|with|into|by|for|so that you|,) WORDS",
        r"OF NAMED TASK [,.] (change|replace|swap) (STEP|(?P<step>[^,.]+?)) (to|with|by|for) WORDS",
        r"(change|replace) (?P<step>[^,.]+?) (to|with) WORDS (in|when you) NAMED TASK",
        r"OF NAMED TASK [,.] use WORDS (instead of|rather than|, not) (?P<step>[^,.]+)",
        r"STEP( OF NAMED TASK)? should be( to)? WORDS",
    ),
    "before": (
        r"(insert|add)( a step)?( to| ,)? WORDS (before|as) STEP( OF NAMED TASK)?",
        r"(insert|add) a (new )?step before STEP( OF NAMED TASK)? (to|,) WORDS",
        r"(OF NAMED TASK [,.] )?before STEP( OF NAMED TASK)? [,.] WORDS",
        r"(insert|add)( a step)?( to| ,)? WORDS (at|to) the (start|beginning) of NAMED TASK",
        r"at the (start|beginning) of NAMED TASK [,.] WORDS",
    ),
    "after": (
        r"(insert|add)( a step)?( to| ,)? WORDS after STEP( OF NAMED TASK)?",
        r"(insert|add) a (new )?step after STEP( OF NAMED TASK)? (to|,) WORDS",
        r"(OF NAMED TASK [,.] )?after STEP( OF NAMED TASK)? [,.] WORDS",
        r"(add|append) (a|another|one more)( new| last| final)? step( (at|to) the end)?"
        r"( OF NAMED TASK)? , WORDS",
        r"(insert|add|append)( a step)?( to| ,)? WORDS (at|to) the end of NAMED TASK",
        r"at the end of NAMED TASK [,.] WORDS",
        r"(when|whenever) you TASK [,.] (you should )?also WORDS",
    ),
    "forget": (
        r"(forget|unlearn)( about| what i taught you about)? NAMED TASK",
        r"(delete|remove|erase) (the )?((task|skill|routine)( called| named)? |how to )TASK",
        r"(delete|remove|erase) (the )?(?P<task>[^,.]+ (task|skill|routine))",
    ),
    "fix": (r"(no , )?(that|it|this) (is only|only works|works only|is just) (for|with) WORDS",),
    "vary": (
        r"WORDS (can|could|may|might) (vary|change|be (anything|different|something else))",
        r"(make|treat) WORDS (as )?a parameter",
    ),
    "define": (
        r"(when|whenever|if) i (say|ask you to|tell you to) TASK "
        r"(, (i mean |it means |that means )?|i mean |it means |i want you to )(to )?WORDS",
        r"here is how (to|you) TASK [,.] WORDS",
        r"by TASK (, )?i mean (to )?WORDS",
        r"(to )?TASK (, that )?(just )?means (that )?(to )?WORDS",
        r"(the way )?(to|you) TASK (is to|is by|by) (?!,)WORDS",
        r"(remember (that |, )?)?(in order )?to (?P<task>[^,.]+?( , (if|when|unless) [^,.]+?)?) "
        r"(,|you) (?!otherwise |(or )?else |if not )WORDS",
        r"define TASK (as|,) WORDS",
    ),
}
_DEFINING = re.compile(
    r"(to|(when|whenever|if) i (say|ask you to|tell you to)|(?P<here>here) is how (to|you)) "
    r"(?P<rest>.+)"
)
_STEP_OPENERS = ("just", "simply", "first", "you", "please", "if")
_STRUCTURED = frozenset("if for until while unless as once".split())
_NOT_A_TASK = frozenset(
    "it|that|this|about it|about that|do|do it|do that|feel|know|work".split("|")
)


def _compiled(pattern: str) -> re.Pattern[str]:
    for name, part in _PARTS.items():
        pattern = re.sub(
            rf"\b{name}\b{' ?' * (name == 'NAMED')}", part.replace("\\", r"\\"), pattern
        )
    return numbered(pattern)


def numbered(pattern: str) -> re.Pattern[str]:
    """Each named group gets a number, since a pattern may have a part more than once."""
    count = iter(range(100))
    return re.compile(re.sub(r"\?P<(\w+)>", lambda one: f"?P<{one[1]}{next(count)}>", pattern))


_COMPILED = [(act, _compiled(one)) for act, patterns in _PATTERNS.items() for one in patterns]


def directive(text: str) -> Directive:
    """One with no act, if the line is none."""
    said = chunks.tokens(text)
    forms = (chunks.opened(said, asking=False), chunks.opened(said))
    lines = dict.fromkeys(" ".join(one) for form in forms for one in (chunks.closed(form), form))
    if (unpaused := _defined_without_a_pause(chunks.closed(forms[0]))).act and "here" in said[:3]:
        return unpaused  # Or the steps would be taken for part of the name.
    for act, pattern in _COMPILED:
        for found in filter(None, map(pattern.fullmatch, lines)):
            parts = {key.rstrip("0123456789"): one for key, one in found.groupdict().items() if one}
            if _makes_sense(meant := Directive(act, **parts)):
                return meant
    return unpaused


def is_unmistakable(meant: Directive, text: str) -> bool:
    """Otherwise only the dialogue can tell: "that's it" may be a yes, and "call it Bob" a name."""
    if meant.act in ("change", "before", "after"):
        return "step" in text.casefold()
    if meant.act in ("rename", "watch"):
        return bool(meant.task) == (meant.act == "rename") or " me " in text.casefold()
    if meant.act == "finish":
        return text.casefold().startswith("stop")
    return meant.act in ("cancel", "undo", "redo", "list", "teach", "define", "delete")


def _makes_sense(meant: Directive) -> bool:
    task, words = meant.task.split(), meant.words.split()
    if meant.act in ("define", "watch") and task:
        spoken = meant.act == "define" and task[0] not in chunks.DETERMINERS
        return (spoken or chunks.starts_clause(task)) and (not words or _has_steps(words))
    if meant.act in ("before", "after", "finish") and words:
        return _has_steps(words)
    if meant.act == "forget":
        return meant.task not in _NOT_A_TASK and (
            task[0] not in (*chunks.DETERMINERS, *chunks.PRONOUNS) or task[-1] == "task"
        )
    return meant.act != "how" or task[:1] not in (["do"], ["feel"]) or len(task) > 1


def _has_steps(said: list[str]) -> bool:
    first = chunks.opened(said)[:1]
    return chunks.starts_clause(said) or not _STRUCTURED.isdisjoint(first)


def _defined_without_a_pause(said: list[str]) -> Directive:
    """As speech has it: "to bank something put it in the bowl"."""
    found = _DEFINING.fullmatch(" ".join(said))
    if not found or not chunks.starts_clause(rest := found["rest"].split()):
        return Directive()
    for at in range(1, len(rest) - 1):
        if rest[at] in (",", "."):
            break
        if rest[at - 1] in chunks.DETERMINERS | {"and"} or not _has_steps(rest[at:]):
            continue
        is_last_of_name = chunks.is_content(rest[at]) and chunks.opened(rest[at:]) == rest[at:]
        if is_last_of_name and (rest[at + 1] in _STEP_OPENERS or _is_a_plain_order(rest[at + 1 :])):
            continue  # As "shop" is in "to close up shop lock the door".
        if rest[at] != "for" and (not found["here"] or _is_a_plain_order(chunks.opened(rest[at:]))):
            return Directive("define", " ".join(rest[:at]), " ".join(rest[at:]))
    return Directive()


def _is_a_plain_order(said: list[str]) -> bool:
    """A verb, and then what can only be its object or its particle."""
    follows = chunks.DETERMINERS | chunks.PRONOUNS | chunks.PARTICLES
    is_verb = bool(said) and chunks.is_content(said[0]) and said[0] not in chunks.PARTICLES
    return is_verb and not follows.isdisjoint(said[1:2]) and chunks.starts_clause(said)


def counted(words: str) -> int | None:
    """The number in a directive's words. -1 is the last."""
    for word in words.split():
        if word in ("twice", "thrice"):
            return 2 + (word == "thrice")
        if (number := lexicon.ordinal(word) or lexicon.number(word)) is not None and (
            word != "one" or "last" not in words
        ):
            return int(number)
    return -1 if {"last", "final", "previous"} & set(words.split()) else None
