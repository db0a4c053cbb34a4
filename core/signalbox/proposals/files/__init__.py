"""Instruction and skill files: which one to change, what it says, and where a line goes."""
