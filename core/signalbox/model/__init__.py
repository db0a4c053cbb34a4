"""Types that every layer shares, one file a concept."""
