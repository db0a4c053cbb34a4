"""The Proposals page: the queue, and one proposal under review."""
