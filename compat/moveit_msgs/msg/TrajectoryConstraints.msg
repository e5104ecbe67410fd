Constraints[] constraints
