"""A fictional patent office on loopback, for use with no internet."""
