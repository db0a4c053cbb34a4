"""What a reviewer sees of a proposal, and can do with it."""
