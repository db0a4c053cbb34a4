"""Sessions to browse and rate, and the overview of a period."""
