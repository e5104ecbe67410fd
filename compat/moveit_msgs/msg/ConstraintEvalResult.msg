bool result
float64 distance
