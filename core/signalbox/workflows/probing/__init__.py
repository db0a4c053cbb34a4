"""Probing routines for stale tools, and following each stale name as a registry entry."""

from signalbox.workflows.probing.drift import stale_tool_fix
from signalbox.workflows.probing.run import latest_probe, probe, probe_again, probe_configured

__all__ = ["latest_probe", "probe", "probe_again", "probe_configured", "stale_tool_fix"]
