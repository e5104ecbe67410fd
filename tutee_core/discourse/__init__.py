"""What conversation is made of: requests, questions, references, replies, and its states.

The dialogue, lessons and each kind of surroundings build on it. Start at `setting`.
"""
