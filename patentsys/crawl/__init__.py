"""Polite, bounded requests. `client.Client` is the way in; each other module is one of its policies."""
