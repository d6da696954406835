"""One small module for each office, behind one protocol."""
