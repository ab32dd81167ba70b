"""The submission, and the files that SUPERCOP expects beside the code."""

import tarfile

import pytest
from click.testing import CliRunner

from scalarbench import paths
from scalarbench.cli import main
from scalarbench.native import catalog
from scalarbench.spec.primitives import PRIMITIVES
from scalarbench.supercop import submission, tree
from support import need, scalarbench

NEW = [name for name in PRIMITIVES if name not in submission.IN_SUPERCOP]


def pack(path, *patterns):
    assert CliRunner().invoke(main, ["pack", *patterns, "--out", str(path)]).exit_code == 0
    with tarfile.open(path) as tar:
        assert all(member.isfile() for member in tar)
        return {member.name: tar.extractfile(member).read() for member in tar}


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    return pack(tmp_path_factory.mktemp("pack") / "all.tar.gz")


def test_every_directory_is_there_whole_with_its_implementors(packed):
    for each in catalog.ours():
        folder = f"crypto_scalarmult/{each.name}"
        assert b"scalarbench" in packed[f"{folder}/implementors"]
        for name, data in each.files().items():
            assert packed.get(f"{folder}/{name}") == (None if name == "variant.toml" else data)


@pytest.mark.parametrize("name", NEW)
def test_a_new_primitive_has_its_credits_and_a_wrapper(name, packed):
    for operation in ("crypto_scalarmult", "crypto_dh"):
        assert all(packed[f"{operation}/{name}/{file}"].strip() for file in tree.CREDITS)
    assert f"crypto_scalarmult/{name}/used" in packed
    assert f"crypto_dh/{name}/ref/implementors" in packed


@pytest.mark.parametrize("name", submission.IN_SUPERCOP)
def test_neither_the_tarball_nor_a_plain_copy_changes_a_primitive_of_supercops(name, packed):
    assert not [path for path in packed if path.startswith(f"crypto_dh/{name}/")]
    assert not [path for path in packed if path.rpartition("/")[0] == f"crypto_scalarmult/{name}"]
    # These two are the same there, byte for byte.
    assert {p.name for p in (paths.SUITE / name).iterdir() if p.is_file()} == set(tree.CHECKSUMS)
    assert not {"ref", "ref10", "s2n", "mj32"} & {p.name for p in (paths.SUITE / name).iterdir()}


@pytest.mark.parametrize("directory", ["curve448/portable-radix56", "e521/portable-gs"])
def test_a_wrapper_gives_the_checksums_beside_it(directory, tmp_path):
    """In a tree, do-part supplies the winning directory and its header. Here the test does."""
    need("gcc")
    name = directory.partition("/")[0]
    files = pack(tmp_path / "one.tgz", directory)
    assert f"crypto_dh/{name}/checksumbig" in files
    wrapper = f"crypto_dh/{name}/ref"
    header = f"""#define crypto_scalarmult crypto_scalarmult_{name}
        #define crypto_scalarmult_base crypto_scalarmult_{name}_base
        typedef unsigned char byte;
        int crypto_scalarmult(byte *, const byte *, const byte *);
        int crypto_scalarmult_base(byte *, const byte *);"""
    for path, data in files.items():
        if not path.startswith("crypto_scalarmult/") or path.endswith((".c", ".h", ".inc")):
            target = tmp_path / path.replace(f"crypto_scalarmult/{directory}", wrapper)
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(data)
    for each in ("crypto_scalarmult.h", f"crypto_scalarmult_{name}.h"):
        (tmp_path / wrapper / each).write_text(header)
    done = scalarbench("check", "--cc=gcc", "--with", tmp_path / wrapper, "crypto_dh")
    assert done.returncode == 0 and f"ok crypto_dh/{name}/ref" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--out", "notes.txt"], "must end in .tar.gz"), (["p999"], "nothing matches")],
)
def test_a_mistake_writes_nothing(arguments, message, tmp_path):
    done = scalarbench("pack", *arguments, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr
    assert not list(tmp_path.iterdir())
