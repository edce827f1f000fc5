"""A club's Wi-Fi: a SOCKS proxy on loopback, where the one host is the test's server."""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

from tests.web.kit import HOST

_NO_PASSWORD = b"\5\0"
_CONNECTED, _REFUSED = b"\5\0\0\1" + bytes(6), b"\5\5\0\1" + bytes(6)
_TO_A_NAME = b"\5\1\0\3"


class Network(ThreadingTCPServer):
    """WebKit has no other way to be told a host's address. Every other host is refused."""

    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.port = self.server_address[1]
        self.server_port = int(server.url.rpartition(":")[2])
        self.connections = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @contextmanager
    def silenced(self):
        """As after a phone's sleep, each open connection is dead, and shows it only when used."""
        dead = list(self.connections)
        for connection in dead:
            connection.is_silent = True
        try:
            yield
        finally:
            # WebKit would send the next test's first request on one of them, and not try again.
            for connection in dead:
                with suppress(OSError):  # it is closed already
                    connection.request.shutdown(socket.SHUT_RDWR)


class _Connection(StreamRequestHandler):
    rbufsize = 0
    disable_nagle_algorithm = True
    is_silent = False

    def handle(self):
        self.server.connections.add(self)
        with suppress(OSError):
            if self._asks_for_the_server():
                self._connect()
            else:
                self.wfile.write(_REFUSED)
        self.server.connections.remove(self)

    def _asks_for_the_server(self):
        self.request.recv(257)  # the ways in which the browser could sign in
        self.wfile.write(_NO_PASSWORD)
        wanted = _TO_A_NAME + bytes([len(HOST)]) + HOST.encode()
        return self.request.recv(262) == wanted + self.server.server_port.to_bytes(2)

    def _connect(self):
        try:
            server = socket.create_connection(("127.0.0.1", self.server.server_port))
        except ConnectionRefusedError:
            self.wfile.write(_REFUSED)
            return
        with server:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.wfile.write(_CONNECTED)
            other = {self.request: server, server: self.request}
            while True:
                source = select.select(other, [], [])[0][0]
                data = source.recv(65536)
                if self.is_silent or not data:
                    break
                other[source].sendall(data)
        if self.is_silent and source is server:
            self.request.recv(1)
