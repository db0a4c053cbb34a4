"""Proposals for new skills, from lessons that recur."""
