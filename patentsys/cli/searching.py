"""Finding, reading and judging documents."""
