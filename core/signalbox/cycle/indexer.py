"""The process that works off the spool and exits. A second one leaves at once."""

import os
import sys
from contextlib import closing

from signalbox.agent import spool
from signalbox.paths import STATE_FOLDER


def index(folder: str) -> None:
    from filelock import FileLock, Timeout

    state = os.path.join(folder, STATE_FOLDER)
    tried: set[str] | None = None
    # Looking again after letting go catches an event whose own indexer found the lock taken.
    while (waiting := set(spool.waiting(state)) - (tried or set())) or tried is None:
        try:
            with FileLock(os.path.join(state, "indexer.lock"), blocking=False):
                tried = waiting.union(tried or ())
                _finish(folder, state)
        except Timeout:
            return


def _finish(folder: str, state: str) -> None:
    from signalbox.home import Home
    from signalbox.scan.indexing import finish_indexing
    from signalbox.signals.intake import take_in_worktree_desks

    try:
        with closing(Home.open(folder)) as home:
            take_in_worktree_desks(home)
            finish_indexing(home)
    except Exception as error:  # Nobody watches this process. The spool stays for the next.
        spool.log_failure(state, "indexing", f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    index(sys.argv[1])
