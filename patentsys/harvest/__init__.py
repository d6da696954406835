"""Brings what the sources hold for a query into the store, and keeps the ledger of it."""
