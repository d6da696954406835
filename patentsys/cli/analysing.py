"""Trends and assignee names."""
