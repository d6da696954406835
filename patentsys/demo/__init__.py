"""A fictional patent office on loopback, for trying everything with no internet."""
