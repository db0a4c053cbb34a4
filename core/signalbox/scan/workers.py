"""Spreads one function over several processes, for work that keeps Python itself busy."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from signalbox.errors import SignalboxError

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_IN_A_TASK = 4
_function: Callable[[Any], Any]
"""What this process applies, if it is a worker. It is sent once, and keeps its caches."""


@contextmanager
def mapped(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Iterator[Iterator[Result]]:
    """Give the function's results in order. One worker means this process itself."""
    if workers < 2:
        yield map(function, items)
        return
    # A fork need not import anything again, but is safe only on Linux and without other threads.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    pool = ProcessPoolExecutor(workers, context, _become_a_worker, (function,))
    try:
        yield pool.map(_apply, items, chunksize=_ITEMS_IN_A_TASK)
    except BrokenProcessPool:
        raise SignalboxError(
            "A process that read transcripts was ended, perhaps for lack of memory. What was "
            "stored is kept. Scan again, with `--workers 1` if it happens again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _become_a_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """A worker that outlived a killed scan would wait for ever, and could hold its lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _apply(item: Any) -> Any:
    return _function(item)
