"""Which documents match a query, and in what order."""
