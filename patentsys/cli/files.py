"""Files in, files out, and SQL."""
