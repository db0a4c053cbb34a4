"""Drafts, themes for new skills, and the places that approved proposals go to."""
