"""Understands shell commands: their steps, and the jobs that those do."""
