"""Saved queries, their refresh and the system's schedulers."""
