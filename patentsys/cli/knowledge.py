"""Query expansion and the thesauri behind it."""
