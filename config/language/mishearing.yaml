# A logistic model of the chance that one word was meant for another. tools/tune_repair.py fits
# it to 126 words that whisper-tiny misheard from Piper's voices, and to as many typos.
version: 1
weights:
  bias: 0.17
  edits: -0.26
  share_edited: -8.51
  likeness: 1.07
  sounds_edited: 0.6
  same_sound: 1.97
  same_start: 0.75
  same_letters: 1.44
