# What the camera shows, and where the objects are in it.
builtin_interfaces/Time stamp
uint32 width
uint32 height
uint8[] jpeg         # A wrist camera's views are one below another.
Region[] regions
