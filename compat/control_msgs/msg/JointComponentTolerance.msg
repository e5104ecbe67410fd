uint16 X_AXIS = 1
uint16 Y_AXIS = 2
uint16 Z_AXIS = 3
uint16 TRANSLATION = 4
uint16 ROTATION = 5

string joint_name
uint16 component
float64 position
float64 velocity
float64 acceleration
