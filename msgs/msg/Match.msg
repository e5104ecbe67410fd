# How well a word describes an object: 1 when no rival word is better, down to 0.
string word
float64 fit
