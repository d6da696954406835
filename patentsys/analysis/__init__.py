"""Counts, names and citations, and the figures drawn from them."""
