"""The OpenSSL provider, under the real openssl command and beside the default provider."""

import contextlib
import os
import re
import subprocess
from pathlib import Path

import pytest

import libdriver
from libdriver import CURVES, from_the_page
from support import need

NAMES = ["X25519", "X448"]
OURS, DEFAULT = "ours.cnf", "default.cnf"
BOTH_WAYS = [(OURS, DEFAULT), (DEFAULT, OURS)]


@pytest.fixture
def run(tmp_path):
    """Runs a command under a configuration. Ours is the manual's."""
    need("openssl")
    text = from_the_page("ini").replace("/usr/local", str(libdriver.installed()))
    (tmp_path / OURS).write_text(text)
    (tmp_path / DEFAULT).write_text("")

    def command(configuration, *words, fails=False):
        environment = os.environ | {"OPENSSL_CONF": configuration}
        done = subprocess.run(
            words, cwd=tmp_path, env=environment, input=b"", capture_output=True, timeout=60
        )
        assert bool(done.returncode) == fails, done.stderr + done.stdout
        return done.stderr if fails else done.stdout

    return command


@pytest.fixture
def openssl(run):
    return lambda configuration, *words, **more: run(configuration, "openssl", *words, **more)


def test_it_offers_keys_and_exchanges_for_two_curves_and_nothing_else(openssl):
    for kind in "-key-managers", "-key-exchange-algorithms":
        lines = openssl(OURS, "list", kind).decode().splitlines()
        assert [re.findall(r"X\d+", line) for line in lines if "@ scalarmult" in line] == [
            [name] for name in NAMES
        ]


def test_the_configuration_may_cap_the_level(openssl, tmp_path):
    text = (tmp_path / OURS).read_text()
    (tmp_path / OURS).write_text(text + "level = portable\n")
    assert b"build info: portable" in openssl(OURS, "list", "-providers", "-verbose")
    (tmp_path / OURS).write_text(text + "level = sse\n")
    command = ["openssl", "list", "-providers"]
    environment = os.environ | {"OPENSSL_CONF": tmp_path / OURS}
    assert (
        b"libscalarmult" not in subprocess.run(command, env=environment, capture_output=True).stdout
    )


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("writer", "reader"), BOTH_WAYS)
def test_each_reads_the_others_key_files_and_both_derive_alike(name, writer, reader, openssl):
    for side, configuration in ("a", writer), ("b", reader):
        openssl(configuration, "genpkey", "-algorithm", name, "-out", side)
        openssl(configuration, "pkey", "-in", side, "-pubout", "-out", f"{side}.pub")
    shown = [openssl(each, "pkey", "-in", "a", "-check", "-text") for each in (writer, reader)]
    assert shown[0] == shown[1] and b"Key is valid" in shown[0]
    first = openssl(writer, "pkeyutl", "-derive", "-inkey", "a", "-peerkey", "b.pub")
    assert first == openssl(reader, "pkeyutl", "-derive", "-inkey", "b", "-peerkey", "a.pub")
    assert len(first) == CURVES[name.lower()].primitive.point_bytes


@pytest.mark.parametrize("name", NAMES)
def test_it_refuses_the_points_that_the_default_provider_does(name, openssl, tmp_path):
    primitive = CURVES[name.lower()].primitive
    openssl(OURS, "genpkey", "-algorithm", name, "-out", "key")
    heading = openssl(OURS, "pkey", "-in", "key", "-pubout", "-outform", "DER")
    derive = ("pkeyutl", "-derive", "-inkey", "key", "-peerkey", "peer", "-peerform", "DER")
    for u in 0, 1, primitive.p - 1, primitive.p, primitive.p + 1:
        point = u.to_bytes(primitive.point_bytes, "little")
        (tmp_path / "peer").write_bytes(heading[: -len(point)] + point)
        assert b"failed during derivation" in openssl(DEFAULT, *derive, fails=True)
        # The error's place shows that a key from a file reaches our code.
        assert re.search(
            rb"failed during derivation.*exchange\.c", openssl(OURS, *derive, fails=True)
        )


@contextlib.contextmanager
def server(configuration, folder, *options):
    """The address of a TLS server on the loopback interface."""
    command = ["openssl", "s_server", "-accept", "127.0.0.1:0", "-www", *options]
    environment = os.environ | {"OPENSSL_CONF": configuration}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as process:
        try:
            yield next(line for line in process.stdout if b"ACCEPT" in line).split()[1].decode()
        finally:
            process.kill()


@pytest.mark.parametrize(("serving", "asking"), BOTH_WAYS)
@pytest.mark.parametrize("key", ["ec -pkeyopt ec_paramgen_curve:P-256", "rsa:2048", "ed25519"])
def test_tls_works_with_every_group_and_certificate(serving, asking, key, openssl, tmp_path):
    subject = ("-subj", "/CN=localhost", "-nodes", "-keyout", "key", "-out", "certificate")
    openssl(OURS, "req", "-x509", "-newkey", *key.split(), *subject)
    shown = {"X25519": "X25519", "X448": "X448", "P-256": "prime256v1", "P-384": "secp384r1"}
    with server(serving, tmp_path, "-key", "key", "-cert", "certificate") as address:
        client = ("s_client", "-connect", address, "-CAfile", "certificate", "-verify_return_error")
        for version in "-tls1_2", "-tls1_3":
            for group, name in shown.items():
                # TLS 1.2 wants the certificate's curve among the groups.
                groups = ":".join(dict.fromkeys([group, "P-256"]))
                said = openssl(asking, *client, version, "-groups", groups).decode()
                assert re.search(f"Temp Key: .*{name}", said) and "Verification: OK" in said


def test_keys_may_be_shared_between_threads_and_are_wiped(run):
    source = Path(__file__).with_name("provider.c")
    flags = ("-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", "-pthread")
    run(DEFAULT, "gcc", *flags, source, "-lcrypto")
    assert run(OURS, "./a.out") == b""
