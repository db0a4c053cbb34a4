"""Reading transcripts, notes and feeds, and ranking them. The hook imports the light modules."""
