"""One stylesheet for each page or file layout, all giving the same XML."""
