"""The parts of drafting and publishing, which the cycle and a reviewer's actions share."""
