"""Deciding which notes describe the same problem."""
