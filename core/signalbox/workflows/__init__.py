"""What the doors call: the cycle, actions that change things, and queries that only read."""
