"""The record in DuckDB, and the text index derived from it."""
