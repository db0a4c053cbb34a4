"""Windows, thresholds and health rules, as pure functions of values and a time."""
