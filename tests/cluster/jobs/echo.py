"""Usage: echo.py NAME PORT. Answers with its name and the path.

It also tells whether a known `Authorization` arrived. Under the name `login` it
refuses any request without that.
"""

import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

name, port = sys.argv[1:]


class Echo(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        known = self.headers["Authorization"] == "Bearer known"
        self.send_response(401 if name == "login" and not known else 200)
        self.end_headers()
        note = " with Authorization" if known else ""
        self.wfile.write(f"{name} {self.path}{note}".encode())


ThreadingHTTPServer(("", int(port)), Echo).serve_forever()
