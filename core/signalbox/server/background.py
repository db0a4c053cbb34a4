"""The work that a server does unasked, and its clean stop."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from signalbox.home import Home
from signalbox.scan.indexing import finish_indexing
from signalbox.server.log import ProblemLog
from signalbox.server.metrics import ServerMetrics
from signalbox.server.scheduler import Scheduler
from signalbox.server.watcher import Watcher

_STOP_SECONDS = 5


@contextmanager
def background_work(
    home: Home, paths: Sequence[Path], metrics: ServerMetrics, *, cycles: bool
) -> Iterator[None]:
    stop = threading.Event()
    watcher = Watcher(home, paths, metrics, stop)

    def catch_up_and_schedule() -> None:
        while not watcher.has_scanned.wait(0.1):
            if stop.is_set():
                return
        with ProblemLog().of("Indexing") as problems:
            problems += finish_indexing(home)
        if cycles and not stop.is_set():
            Scheduler(home, paths, metrics, stop).run()

    # Daemons: every write is a transaction, so a long import that is cut off loses nothing.
    threads = [
        threading.Thread(target=work, daemon=True) for work in (catch_up_and_schedule, watcher.run)
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(_STOP_SECONDS)
