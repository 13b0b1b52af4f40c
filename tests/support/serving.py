"""Small servers on loopback, in a thread of the test's process."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    """It logs nothing. `self.server.owner` is the Served."""

    def log_message(self, *_):
        pass


class Served:
    def serve(self, handler, kind=ThreadingHTTPServer):
        self._server = server = kind(("127.0.0.1", 0), handler)
        server.owner, server.daemon_threads = self, True
        self.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
