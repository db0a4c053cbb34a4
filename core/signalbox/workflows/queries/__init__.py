"""Rows for the doors to show. Nothing here writes."""
