import os
import re
import subprocess

import pytest

import clibrary
from scalarbench.native import toolchain
from scalarbench.timing import counts
from support import need, scalarbench

ONE, OTHER = "curve25519/portable-radix51", "curve25519/portable-radix51-gs"
# Each call of `measured` executes what the test below expects. Data lies among the code.
KNOWN = r"""
__asm__(".globl measured; .type measured, @function; measured:"
        "push %rbx; mov $10, %ebx; 1: call ladder; dec %ebx; jnz 1b;"
        "call invert; pop %rbx; ret; .byte 0xc3, 0xc3; .size measured, . - measured;"
        ".type ladder, @function; ladder: lea -64(%rsp), %rcx; mov %rax, (%rcx); add (%rcx), %rax;"
        "mov -64(%rsp), %rax; pshufd $0, %xmm0, %xmm0; call product; ret; .size ladder, . - ladder;"
        ".type invert, @function; invert: call product; ret; .size invert, . - invert;"
        ".type product, @function; product: mov (%rdi), %rax; imul %rax, %rax; shr %rax;"
        "mov %rax, (%rdi); ret; .size product, . - product");
void measured(long *);
int main(void) { long x = 3; measured(&x), measured(&x), measured(&x); }
"""


def figures(done, label):
    line = re.search(rf"^ *{label}  (.*)", done.stdout, re.MULTILINE)[1]
    return [int(n.replace(",", "")) for n in re.findall(r"(?<![(\d])[-+]?[\d,]+", line)]


@clibrary.amd64
def test_instructions_are_counted_exactly_by_kind_and_by_caller(tmp_path):
    need("objdump", "addr2line")
    program = clibrary.compile_to(tmp_path / "known", KNOWN, "-no-pie")
    counted = counts.count([str(program)], "measured", toolchain.native("gcc"))
    assert counted.kinds == {
        "multiplies": 11,
        "additions": 30,
        "shuffles and blends": 10,
        "shifts and logic": 11,
        counts.LOADS: 11,
        counts.STORES: 11,
        counts.SPILLS: 11,
        counts.RELOADS: 11,
        counts.MOVES: 1,
        counts.OTHERS: 55,
    }
    assert counted.stack_operands == 10
    assert counted.shares() == pytest.approx([35 / 162, 120 / 162, 7 / 162])
    [shared, *_] = (address for address, runs in counted.runs.items() if runs == [0, 10, 1])
    assert counted.shares({shared: 5}) == pytest.approx([0, 10 / 11, 1 / 11])


@clibrary.amd64
def test_two_are_compared_without_perf(tmp_path):
    need("addr2line", "gcc")
    script = "printf 'Error:\\nAccess is limited.\\nSee perf_event_paranoid\\n' >&2; exit 255"
    (tmp_path / "perf").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "perf").chmod(0o755)
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    done = scalarbench("profile", ONE, OTHER, "--cc", "gcc", PATH=path)
    assert done.returncode == 0, done.stderr
    assert "Access is limited. (it needs sysctl" in done.stdout
    # Each of 255 steps has 5 products, of 25 or 15 limb products, and 4 squares of 15.
    first, second, difference = figures(done, "multiplies")
    assert first >= 255 * (5 * 25 + 4 * 15) and second >= 255 * 9 * 15
    assert second - first == difference
    assert 0 < figures(done, "inversion")[0] < figures(done, "ladder, window or comb")[0] / 5


def test_hot_spots_are_lines_of_the_field_code(tmp_path):
    need("perf", "addr2line", "gcc")
    trial = ["perf", "record", "-N", "-e", "cpu-clock:u", "-o", tmp_path / "data", "true"]
    if subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("this kernel does not let perf sample")
    done = scalarbench("profile", ONE, "--seconds", 0.2, "--top", 1000)
    assert done.returncode == 0, done.stderr
    assert re.search(r"% +common/field/parts/p25519\w+\.h:\d+ +fe_mul +\S", done.stdout)


def test_refusals():
    assert "matches" in scalarbench("profile", "curve25519").stderr
    need("gcc")
    done = scalarbench("profile", "p2519/ref", "--batch", 8)
    assert done.returncode == 1
    assert "has no operation batch8" in done.stdout
