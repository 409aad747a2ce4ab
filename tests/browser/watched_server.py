"""The dashboard, with a loopback port on which it counts the private words in its own memory."""

import gc
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from causal_demo.cli import main

PRIVATE = r"private_\d{6}"


def count_private_words():
    """Texts and bytes that match `PRIVATE`, and that some object still holds."""
    patterns = {str: re.compile(PRIVATE), bytes: re.compile(PRIVATE.encode())}
    gc.unfreeze()
    gc.collect()
    found, unvisited = 0, gc.get_objects()
    known = set(map(id, unvisited))
    while unvisited:
        for held in gc.get_referents(unvisited.pop()):
            if id(held) not in known:
                known.add(id(held))
                unvisited.append(held)
                found += type(held) in patterns and bool(patterns[type(held)].search(held))
    return found


class Count(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(b"%d" % count_private_words())


if __name__ == "__main__":
    counter = HTTPServer(("127.0.0.1", int(sys.argv[1])), Count)
    Thread(target=counter.serve_forever, daemon=True).start()
    main([])
