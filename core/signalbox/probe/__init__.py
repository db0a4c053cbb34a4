"""Checks the tools that routines name against the tools that exist."""
