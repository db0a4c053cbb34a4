"""One real server whose pages show one home after another, since starting it takes seconds."""

import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.serving import Server, eventually, free_port

# A test names its home in this file, and the server removes the file once it shows that home.
_REQUEST = "show-home"


class SharedServer:
    """It starts on first use, and so gets a test's isolated environment."""

    def __init__(self, folder):
        self._folder, self._running, self._server = folder, ExitStack(), None

    def show(self, home):
        """Point the pages at this home, and return their address. The API stays where it is."""
        if not self._server:
            port = free_port()
            module = f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); "
            code = module + f"from {__name__} import main; main()"
            command = [sys.executable, "-c", code, self._folder, port]
            self._server = self._running.enter_context(Server(None, port=port, command=command))
        draft = self._folder / "draft"
        draft.write_text(str(home))
        request = draft.rename(self._folder / _REQUEST)
        eventually(lambda: not request.exists())
        return self._server.url

    def close(self):
        self._running.close()


def main():
    from signalbox.home import Home
    from signalbox.server.run import serve

    folder, port = Path(sys.argv[1]), int(sys.argv[2])

    def follow_requests():
        request = folder / _REQUEST
        while True:
            if request.exists():
                from signalbox.dashboard import session

                session.use_home(Home.open(request.read_text()))
                request.unlink()
            time.sleep(0.05)

    threading.Thread(target=follow_requests, daemon=True).start()
    serve(Home.open(folder), port=port, cycles=False)
