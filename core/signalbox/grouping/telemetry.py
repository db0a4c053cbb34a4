"""Stops the libraries that load a model from reporting home."""

import os

_SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")


def turn_off_telemetry() -> None:
    """Call this before they are imported, which is when they read these variables."""
    for name in _SWITCHES:
        os.environ.setdefault(name, "1")
