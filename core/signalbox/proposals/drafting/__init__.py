"""Makes each entry's draft, and keeps it true while it waits."""
