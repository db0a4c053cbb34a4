"""Entries: their lifecycle, evidence, verification and YAML form, as pure functions."""
