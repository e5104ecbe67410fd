bool[] enabled
