# Where an object is in a picture.
string thing         # Its id.
string name          # As the robot would call it.
float32[] outline    # A polygon in pixels, as x0, y0, x1, y1, ...
