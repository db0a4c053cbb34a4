"""The parts of the Loop page."""
