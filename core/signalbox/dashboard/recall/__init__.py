"""The parts of the Recall page."""
