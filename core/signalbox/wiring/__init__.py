"""The agent's side: writing signals to a desk, sending them on, and setting a project up."""
