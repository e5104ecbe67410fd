version: 1
weights: {bias: -1.0, edits: -0.8, share_edited: -3.0, likeness: 2.0, sounds_edited: -0.6, same_sound: 1.2, same_start: 0.6, same_letters: 1.2}
