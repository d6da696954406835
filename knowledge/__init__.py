"""Word tables, the technology thesaurus and class names."""
