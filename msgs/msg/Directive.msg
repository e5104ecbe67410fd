# A line about tasks themselves: teaching, editing or undoing. Its parts are the user's own words.
string act           # docs/reference/language.md lists them.
string task          # Which task; empty for the one in hand.
string words         # Steps, a new name, or whatever else the act needs.
string step          # Which step: its number, "last", or words from it.
