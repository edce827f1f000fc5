import subprocess
from datetime import datetime

import pytest
from cryptography.hazmat.primitives import serialization

from pegboard.client import Client, ClientError, NoServer, UntrustedCertificate
from pegboard.client.connection import full_address
from pegboard.engine import Ending
from pegboard.server.common.addresses import local_url
from pegboard.server.transport.ports import CannotListen
from pegboard.server.transport.tls import TlsFiles
from tests.processes import WebServerProcess, clean_environment, program
from tests.server.operating.kit import play_the_house
from tests.server.program.test_main import run_server
from tests.typescript.kit import node, run

both_transports = pytest.mark.parametrize("transport", ["grpcs", "https"])


async def failure(address, **how):
    async with Client(address, **how) as client:
        with pytest.raises(NoServer) as raised:
            await client.get_server()
    return raised.value


def test_it_says_to_join_by_the_certificates_name(tmp_path, pem):
    flags = "--port", "0", "--tls-cert", pem.cert, "--tls-key", pem.key
    assert "Put the certificate's name in place" in run_server(tmp_path, *flags).stdout


def test_printed_addresses_say_that_they_are_encrypted(tls_server):
    assert tls_server.address.startswith("grpcs://127.0.0.1:")
    assert tls_server.url.startswith("https://127.0.0.1:")
    assert local_url("192.168.1.5", 443, "https") == "https://192.168.1.5:443"
    assert full_address(" GRPCS://Club.example/") == "grpcs://club.example:50051"


@both_transports
async def test_a_game_is_played_through_either_transport(tls_server, pem, transport):
    ended = await play_the_house(tls_server.by_name[transport], transport, ca_file=pem.ca)
    assert ended.result.ending is Ending.PEGGED_OUT


@both_transports
async def test_a_certificate_that_proves_nothing_is_refused_with_its_own_sentence(
    tls_server, pem, transport, monkeypatch
):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    for address, ca_file, words in [
        (tls_server.by_name[transport], None, "is not trusted"),
        (tls_server.by_name[transport], pem.other_ca, "is not trusted"),
        (tls_server.by_number[transport], pem.ca, "is for another name"),
    ]:
        error = await failure(address, ca_file=ca_file)
        assert isinstance(error, UntrustedCertificate)
        assert str(error).startswith(f"The certificate of {address} {words}.")


async def test_an_expired_certificate_is_called_that(tmp_path, pem):
    dates = {"not_before": datetime(2001, 1, 1), "not_after": datetime(2002, 1, 1)}
    issued = pem.authority.issue_cert("127.0.0.1", **dates)
    issued.private_key_and_cert_chain_pem.write_to_path(both := tmp_path / "both.pem")
    with WebServerProcess(tmp_path, None, "--tls-cert", both, "--tls-key", both) as server:
        for address in server.address, server.url:
            assert "has expired" in str(await failure(address, ca_file=pem.ca))


async def test_the_wrong_kind_of_address_gets_the_right_one(tls_server, server_address):
    secure = tls_server.address
    assert f"give {secure}." in str(await failure(secure.removeprefix("grpcs://")))
    assert f"give {tls_server.url}." in str(await failure(tls_server.url.replace("https", "http")))
    assert f"it is {server_address}." in str(await failure(f"grpcs://{server_address}"))


def test_a_bad_file_of_authorities_is_named(pem, tmp_path):
    with pytest.raises(ClientError, match=r"ca_file: cannot read .*nothing"):
        Client("grpcs://localhost", ca_file=tmp_path / "nothing")
    with pytest.raises(ClientError, match="has no certificate in it"):
        Client("https://localhost", ca_file=pem.key)
    with pytest.raises(ClientError, match="is not encrypted"):
        Client("localhost", ca_file=pem.ca)


def test_a_command_trusts_what_ssl_cert_file_names(tls_server, pem, tmp_path):
    def sign_up(ca_file):
        address = tls_server.by_name["grpcs"]
        return subprocess.run(
            [program("pegboard"), "account", "sign-up", "Vesna", "--server", address],
            env=clean_environment(PEGBOARD_HOME=str(tmp_path), SSL_CERT_FILE=str(ca_file)),
            capture_output=True,
            text=True,
        )

    refused = sign_up(pem.other_ca)
    assert refused.returncode == 1 and refused.stderr.startswith("The certificate of grpcs://")
    assert sign_up(pem.ca).returncode == 0


def test_each_bad_file_gets_a_sentence_that_names_it(pem, tmp_path):
    stranger, locked, damaged = (tmp_path / name for name in ("stranger", "locked", "damaged"))
    pem.authority.issue_cert("localhost").private_key_pem.write_to_path(stranger)
    locked.write_bytes(
        serialization.load_pem_private_key(pem.key.read_bytes(), None).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.BestAvailableEncryption(b"nobs"),
        )
    )
    damaged.write_bytes(pem.cert.read_bytes()[:300])
    for cert, key, sentence in [
        (tmp_path / "nothing", pem.key, "--tls-cert: cannot read .*nothing"),
        (pem.cert, tmp_path, "--tls-key: cannot read"),
        (pem.key, pem.cert, "--tls-cert: .*key.pem has no certificate"),
        (pem.cert, pem.cert, "--tls-key: .*cert.pem has no private key"),
        (pem.cert, stranger, "stranger is not the key of"),
        (pem.cert, locked, "locked has a passphrase"),
        (damaged, pem.key, "damaged or .* is damaged"),
    ]:
        with pytest.raises(CannotListen, match=sentence):
            TlsFiles(cert, key).read()


def test_half_of_tls_never_starts_a_server_without_it(pem, tmp_path):
    done = run_server(tmp_path, "--port", "0", "--tls-cert", pem.cert)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("--tls-cert and --tls-key go together.")


@pytest.mark.slow
@both_transports
def test_the_typescript_library_does_the_same_on_node(tls_server, pem, transport):
    addresses = tls_server.by_name[transport], tls_server.by_number[transport]
    command = node("tests/typescript/tls.ts", *addresses, str(pem.ca), f"node-{transport}")
    assert run(command, SSL_CERT_FILE="") == "done\n"
