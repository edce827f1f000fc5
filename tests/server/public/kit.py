"""A server with a policy and both ports open, and callers who seem to come from elsewhere."""

from hashlib import sha256
from ipaddress import ip_network

import pyqwest
import pytest

from pegboard.client import Client
from pegboard.client.connection import Connection
from pegboard.server.admin.backup.copying import back_up
from pegboard.server.admin.backup.file import Log, opened
from pegboard.server.admin.operator_code import operator_code
from pegboard.server.app import App
from pegboard.server.common.policy import Limits, Policy
from pegboard.server.store import open_store, packing
from tests.server.kit import Club

# Addresses kept for documentation. They are only ever text in a header.
CLUB, ELSEWHERE = "203.0.113.7", "198.51.100.9"
TRANSPORTS = pytest.mark.parametrize("transport", ["grpc", "http"])


class _Forwarded(Connection):
    forwarded_for = ""

    @property
    def headers(self):
        return (*super().headers, ("x-forwarded-for", self.forwarded_for))

    async def call(self, method, request, *, signed=True):
        token, self.token = self.token, self.token if signed else None
        try:
            return await super().call(method, request)
        finally:
            self.token = token


class PublicClub(Club):
    async def open_public(self, limits=None, **policy):
        store = await open_store(self.store_address)
        policy.setdefault("proxies", (ip_network("127.0.0.1"),))
        server = App(store, lambda: self.time, Policy(limits=Limits(**limits or {}), **policy))
        server.store = store
        server.address = f"127.0.0.1:{await server.start('127.0.0.1', 0)}"
        server.url = f"http://127.0.0.1:{server.open_http('127.0.0.1', 0)}"
        self.servers.append(server)
        self.push_async_callback(self.close_server, server)
        return server

    async def through(self, transport, token=None, *, forwarded_for=None, patience=0):
        """Every connection is on loopback. The header is what a proxy there would add."""
        server = self.servers[0]
        address = server.url if transport == "http" else server.address
        client = Client(address, token, patience=patience)
        if forwarded_for:
            client._connection.__class__ = _Forwarded
            client._connection.forwarded_for = forwarded_for
            client._call = client._connection.call
        return await self.enter_async_context(client)

    async def operator(self):
        client = await self.client()
        client.me = await client.sign_in(await operator_code(self.store_address, replace=True))
        return client


async def post(url, body, **headers):
    async with pyqwest.HTTPTransport() as transport:
        headers = {"content-type": "application/json", **headers}
        return await pyqwest.Client(transport).post(url, headers, body)


async def backed_up(address, folder):
    """The name and the entries of every log in a backup, as one string of bytes."""
    await back_up(address, folder / "all.backup")
    with opened(folder / "all.backup") as backup:
        logs = [record for record in backup.records() if isinstance(record, Log)]
    entries = [entry.data for log in logs for entry in packing.unpack(log.copy.content)]
    return b" ".join([*[log.name.encode() for log in logs], *entries])


def gives_away(data, code):
    """A fast hash of so short a code can be reversed by trying them all."""
    bare = code.replace("-", "").encode()
    return bare in data or sha256(bare).hexdigest().encode() in data
