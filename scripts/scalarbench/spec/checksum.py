"""SUPERCOP's two checksums of a primitive, from the model alone. drivers/checksum.c is the same
walk on a directory's code."""

import struct

from scalarbench.spec import model
from scalarbench.spec.primitives import Primitive

ROUNDS = {"small": 64, "big": 512}
_INPUTS = b"generate inputs for test vectors"
# Salsa20's quarter rounds, each from its diagonal word on: the columns, and then the rows.
_QUARTERS = [[(5 * i + 4 * j) % 16 for j in range(4)] for i in range(4)] + [
    [4 * i + (i + j) % 4 for j in range(4)] for i in range(4)
]
_STEPS = [
    (q[(j + 1) % 4], q[j], q[j - 1], rotation)
    for q in _QUARTERS
    for j, rotation in enumerate((7, 9, 13, 18))
]
_WORD = 2**32 - 1


def checksum(primitive: Primitive, size: str) -> str:
    state = bytes(32)
    for index in range(ROUNDS[size]):
        scalars = [_draw(primitive.scalar_bytes, 2 * index + i) for i in range(2)]
        keys = [model.scalarmult(primitive, n, primitive.base)[1] for n in scalars]
        _, shared = model.scalarmult(primitive, scalars[0], keys[1])
        for point in (*keys, shared, shared):
            state = _absorb(state, point)
    return state.hex()


def _salsa20(block: bytes, key: bytes) -> bytes:
    words = struct.unpack("<4s4s4s4s", b"expand 32-byte k")
    parts = words[0], key[:16], words[1], block, words[2], key[16:], words[3]
    start = struct.unpack("<16I", b"".join(parts))
    x = list(start)
    for target, a, b, rotation in _STEPS * 10:
        total = x[a] + x[b] & _WORD
        x[target] ^= (total << rotation | total >> 32 - rotation) & _WORD
    return struct.pack("<16I", *(a + b & _WORD for a, b in zip(x, start, strict=True)))


def _draw(size: int, nonce: int) -> bytes:
    blocks = (_salsa20(struct.pack("<2Q", nonce, i), _INPUTS) for i in range(-(-size // 64)))
    return b"".join(blocks)[:size]


def _absorb(state: bytes, data: bytes) -> bytes:
    whole = len(data) // 16 * 16
    for i in range(0, whole, 16):
        state = _salsa20(data[i : i + 16], state)[:32]
    last = (data[whole:] + b"\1").ljust(16, b"\0")
    return _salsa20(last, bytes([state[0] ^ 1]) + state[1:])[:32]
