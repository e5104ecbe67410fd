# The objects that the user is asked to choose among, in the order of their numbers from 1.
string[] things      # Ids. Empty when the question has been settled.
