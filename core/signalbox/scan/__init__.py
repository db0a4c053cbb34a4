"""From a project's transcripts to its problems and their drafts, in one step."""
