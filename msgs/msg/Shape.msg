# An upright prism around what was seen of an object. Metres, in the arm's base frame.
float64[] outline    # Convex footprint, as x0, y0, x1, y1, ...
float64[] body       # The same without thin parts such as a handle.
float64 bottom
float64 top
float64 floor        # Height of the surface at its centre: below top when it is hollow.
bool level           # That surface is flat enough to stand something on.
