from types import SimpleNamespace

import pytest
import trustme

from tests.processes import WebServerProcess


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """The files of a private authority, and of a certificate that it made for localhost."""
    folder, authority = tmp_path_factory.mktemp("pem"), trustme.CA()
    files = SimpleNamespace(authority=authority)
    issued = authority.issue_cert("localhost")
    for name, blob in {
        "ca": authority.cert_pem,
        "cert": issued.cert_chain_pems[0],
        "key": issued.private_key_pem,
        "other_ca": trustme.CA().cert_pem,
    }.items():
        blob.write_to_path(path := folder / f"{name}.pem")
        setattr(files, name, path)
    return files


@pytest.fixture(scope="module")
def tls_server(tmp_path_factory, pem):
    flags = "--tls-cert", pem.cert, "--tls-key", pem.key
    with WebServerProcess(tmp_path_factory.mktemp("server"), None, *flags) as server:
        server.by_number = {"grpcs": server.address, "https": server.url}
        server.by_name = {
            transport: address.replace("127.0.0.1", "localhost")
            for transport, address in server.by_number.items()
        }
        yield server
