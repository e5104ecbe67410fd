string joint_name
float64 position
float64 tolerance_above
float64 tolerance_below
float64 weight
