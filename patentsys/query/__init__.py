"""Query text becomes a tree, and the tree gains synonyms."""
