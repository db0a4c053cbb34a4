"""Publishes what was approved, and follows it to its end."""
