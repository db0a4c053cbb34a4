"""One pass of the loop: take in, group, follow up, detect, verify, act, report."""

from signalbox.workflows.cycle.run import CycleRunningError, reexamine, run_cycle

__all__ = ["CycleRunningError", "reexamine", "run_cycle"]
