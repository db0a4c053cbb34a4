"""Reads a project's repository: its files, its history, and what its instructions say."""
