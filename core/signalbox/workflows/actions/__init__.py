"""Changes that an actor asks for: who may make them, and in which transaction."""
