"""The parts of the Patterns page."""
