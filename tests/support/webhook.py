"""A loopback webhook for Apprise to post to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "plum-orchard"


class Webhook:
    def __enter__(self):
        self.status, self.messages = 200, []
        webhook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if webhook.status == 200:
                    webhook.messages.append(body)
                self.send_response(webhook.status)
                self.end_headers()
                self.wfile.write(self.path.encode())  # As services do, in their error pages.

            def do_GET(self):
                self.send_error(webhook.status)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        self.place = f"127.0.0.1:{self._server.server_port}"
        self.url = f"json://{self.place}/{SECRET}"
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def titles(self):
        return [message["title"] for message in self.messages]
