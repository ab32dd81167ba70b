"""A build is reused exactly as long as all that it read, and all that it made, is unchanged."""

import os
import subprocess
import time
from pathlib import Path

import pytest

from scalarbench.errors import Failure
from scalarbench.native import cache, compiling, flags
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting
from support import need

MAIN = '#include <stdio.h>\n%s\nint main(void) { printf("%%d", %s); }\n'


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    monkeypatch.setenv("SCALARBENCH_CACHE", str(tmp_path / "the cache"))
    (tmp_path / "a b#$c").mkdir()
    monkeypatch.chdir(tmp_path / "a b#$c")


def write(name, text):
    """Keeps the date of an earlier file, and waits until the edit is plainly before a build."""
    (path := Path(name)).parent.mkdir(exist_ok=True)
    path.write_text(text)
    os.utime(path, (1e9, 1e9))
    time.sleep(0.03)


def built(top, value, *options, cc="gcc"):
    setting = Setting(cc, options)
    unit = compiling.compile_files({"main.c": (MAIN % (top, value)).encode()}, setting)
    return compiling.link([unit], setting)


def answer(*arguments, **keywords):
    return int(Program(built(*arguments, **keywords)).run())


def library(folder, value):
    write(f"{folder}/value.c", f"int value(void) {{ return {value}; }}")
    subprocess.run(
        "gcc -c value.c && ar crs libvalue.a value.o", shell=True, cwd=folder, check=True
    )
    time.sleep(0.03)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("options", [["-Iinc"], ["-isystem", "inc"], ["-include", "inc/inner.h"]])
def test_a_header_outside_is_followed(cc, options):
    need(cc)
    top = "" if "-include" in options else "#include <inner.h>"
    write("inc/inner.h", '#include "deeper.h"')
    for value in (1, 2):
        write("inc/deeper.h", f"#define VALUE {value}")
        assert answer(top, "VALUE", *options, cc=cc) == value
    assert built(top, "VALUE", *options, cc=cc) == built(top, "VALUE", *options, cc=cc)


@pytest.mark.parametrize("options", [["lib/libvalue.a"], ["-Llib", "-lvalue"]])
def test_a_static_library_is_followed(options):
    for value in (1, 2):
        library("lib", value)
        assert answer("int value(void);", "value()", *options) == value


def test_a_member_of_a_thin_archive_is_followed():
    library("lib", 1)
    subprocess.run(["ar", "crsT", "libthin.a", "value.o"], cwd="lib", check=True)
    for value in (1, 2):
        library("lib", value)
        assert answer("int value(void);", "value()", "-Llib", "-lthin") == value


def test_a_new_file_earlier_in_the_search_is_noticed():
    options = "-Ifirst", "-Isecond", "-Lfirst", "-Lsecond", "-lvalue"
    arguments = '#include "v.h"\nint value(void);', "VALUE + value()", *options
    write("first/other.h", "")
    write("second/v.h", "#define VALUE 10")
    library("second", 1)
    assert answer(*arguments) == 11
    library("first", 2)
    assert answer(*arguments) == 12
    write("first/v.h", "#define VALUE 20")
    assert answer(*arguments) == 22


@pytest.mark.parametrize(
    ("text", "reused"),
    [
        (r'".incbin \"data\""', True),
        (r'".INCBIN \"data\""', True),
        (r'".include \"outer\""', True),
        ('\n#include "outer.h"\n', True),
        (r'".incbin \"da" "ta\""', True),
        ('\n#define NAME "data"\n' r'".inc" "bin \"" NAME "\""', True),
        (r'".irp name, data\n.incbin \"\\name\"\n.endr"', False),
    ],
)
def test_a_file_that_the_assembler_reads_is_followed(text, reused):
    write("inc/outer", '.incbin "data"\n')
    write("inc/outer.h", r'".incbin \"data\""')
    arguments = (
        rf'__asm__(".data\nbyte:" {text} "\n.text"); extern char byte;',
        "byte - 48",
        "-Iinc",
    )
    for value in "12":
        write("inc/data", value)
        assert answer(*arguments) == int(value)
    assert (built(*arguments) == built(*arguments)) == reused


@pytest.mark.parametrize(
    ("top", "new"),
    [
        ("#include <a/b/v.h>", "first/a/b/v.h"),
        ("#include <a/b/w.h>", "first/a/b/u.h"),
        ("#include <sys/types.h>\n#ifndef V\n#define V 1\n#endif", "first/sys/types.h"),
        ("#if __has_include(<x.h>)\n#include <x.h>\n#else\n#define V 1\n#endif", "first/x.h"),
    ],
)
def test_a_new_header_that_the_compiler_would_find_is_seen(top, new):
    os.makedirs("first/sys"), os.makedirs("first/a/b"), os.makedirs("second/a/b")
    write("first/a/b/w.h", '#include "u.h"')
    write("second/a/b/v.h", "#define V 1"), write("second/u.h", "#define V 1")
    assert answer(top, "V", "-Ifirst", "-Isecond") == 1
    write(new, "#define V 2")
    assert answer(top, "V", "-Ifirst", "-Isecond") == 2
    assert built(top, "V", "-Ifirst", "-Isecond") == built(top, "V", "-Ifirst", "-Isecond")


def test_a_folder_that_a_flag_names_is_watched_even_among_the_systems(monkeypatch):
    monkeypatch.setattr(cache, "SYSTEM", (*cache.SYSTEM, os.getcwd()))
    write("first/other.h", ""), write("second/v.h", "#define V 1")
    assert answer("#include <v.h>", "V", "-Ifirst", "-Isecond") == 1
    write("first/v.h", "#define V 2")
    assert answer("#include <v.h>", "V", "-Ifirst", "-Isecond") == 2


def test_a_header_that_was_looked_for_in_vain_is_seen_without_any_flag():
    path = os.path.abspath("v.h")
    top = f'#if __has_include("{path}")\n#define V 2\n#else\n#define V 1\n#endif'
    assert answer(top, "V") == 1
    write(path, "")
    assert answer(top, "V") == 2


def test_the_environment_and_the_compiler_count(monkeypatch):
    for value in (1, 2):
        write(f"inc{value}/v.h", f"#define VALUE {value}")
        monkeypatch.setenv("CPATH", os.path.abspath(f"inc{value}"))
        assert answer("#include <v.h>", "VALUE") == value
    for value in (3, 4):
        write("cc", f'#!/bin/sh\nexec gcc -Wl,--defsym=value={value} -no-pie "$@"\n')
        Path("cc").chmod(0o755)
        program = built("", 0, cc=os.path.abspath("cc"))
        assert f"{value:016x} A value" in subprocess.check_output(["nm", program], text=True)


@pytest.mark.parametrize("pattern", ["*/unit/program", "*/unit/*.o", "*/unit/.messages", "*.json"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"\xff")])
def test_a_damaged_entry_is_rebuilt(tmp_path, pattern, damage):
    assert answer("", 7) == 7
    files = list((tmp_path / "the cache").glob(pattern))
    assert files
    for file in files:
        damage(file)
    assert answer("", 7) == 7


def test_a_checked_program_stays_while_another_command_rebuilds():
    programs = []
    for value in (1, 2):
        write("inc/v.h", f"#define VALUE {value}")
        programs.append(Program(built("#include <v.h>", "VALUE", "-Iinc")))
    assert [program.run() for program in programs] == [b"1", b"2"]


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("top", "value", "options", "cause"),
    [
        ("int absent(void);", "absent()", [], r"link: main.c.*undefined reference to `absent'$"),
        ("int _start;", 0, [], r"link: main.c:2: multiple definition of `_start'"),
        ("", 0, ["-labsent"], "link: cannot find -labsent"),
        ("static int unused;\n#error why", 0, [], "compile: main.c:3:2: error: .*why"),
    ],
)
def test_a_failure_has_the_real_complaint(cc, top, value, options, cause):
    need(cc)
    with pytest.raises(Failure, match=f"^does not {cause}"):
        built(top, value, *options, cc=cc)


def test_only_paths_are_anchored():
    for name in ("c/x.h", "text/x.a"):
        write(name, "")
    words = ["-x", "c", "-Wl,-z,text,-rpath,text", "-Iabsent", "-Ic", "-D", "c", "text/x.a"]
    here = Path.cwd()
    assert flags.anchored(words, here) == [
        *("-x", "c", f"-Wl,-z,text,-rpath,{here}/text", "-Iabsent", f"-I{here}/c"),
        *("-D", "c", f"{here}/text/x.a"),
    ]
