"""Where an approved proposal goes: GitHub, a local git branch, or a file to download."""
