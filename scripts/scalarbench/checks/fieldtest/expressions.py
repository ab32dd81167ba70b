"""What the field test computes. Each expression in a, b and c is both C and Python: the header of
its interface, in this folder, gives its functions in C, and model.py gives them on integers.

Operands are sums and differences up to the largest size that the field's header allows.
"""

from collections.abc import Sequence

SMALL = 2**20 - 1

_SCALAR = [
    *("add(a, b)", "sub(a, b)", "mul(a, b)", "square(a)", f"times(a, {SMALL})"),
    *("mul(add(a, a), add(b, b))", "mul(sub(a, b), sub(a, c))", "mul(add(a, b), sub(a, c))"),
    *("square(add(a, a))", "square(sub(a, b))", f"times(sub(a, b), {SMALL})"),
    *("sub(mul(a, b), square(c))", "either(0, a, b)", "either(1, a, b)"),
]
_SIGNED = [
    *("mul(sum(a, 6), sum(b, 6))", "mul(sum(a, 6), negate(sum(b, 6)))"),
    *("square(sum(a, 6))", "square(negate(sum(a, 6)))", "carry(sub(sum(a, 8), sum(b, 8)))"),
]

# From an interface, and a header of common/ that a directory includes, to more expressions.
EXPRESSIONS = {
    "number": {
        "divide.h": [
            *("divide(b, a)", "invert(a)", "sub(a, b)", "is_zero(sub(a, b))"),
            *(f"times(a, {SMALL})", f"times(a, -{SMALL})"),
        ],
    },
    "scalar": {
        "interface/fe.h": _SCALAR,
        "field/parts/signed_limbs.h": _SIGNED,
        "field/parts/solinas.h": _SIGNED,
        "curve/parts/element.h": ["negate(a)", "invert(a)"],
        "prime/p25519.h": ["fermat(a)"],
        "prime/p521.h": ["fermat(a)"],
    },
    "fe4": {
        "interface/fe4.h": [
            *("add(a, b)", "negate(a)", "mul(a, b)", "square(a)", "hadamard(a, 1)"),
            *("mul(hadamard(a, 1), hadamard(b, 1))", "square(hadamard(mul(a, b), 1))"),
            "mul(hadamard(sum(a, 3), 3), hadamard(sum(b, 3), 3))",
            "hadamard(add(mul(a, b), negate(square(c))), 3)",
            *("exchange(a, 1)", "exchange(a, 2)", "odds(a, b)", "upper_half_from(a, b)"),
        ],
        "curve/nath_sarkar4.h": [f"scale_add(hadamard(a, 1), {SMALL}, mul(b, c))"],
        "curve/kummer4.h": ["square_scaled_hadamard(hadamard(a, 1), hadamard(b, 1), 1699, 1700)"],
    },
    "fv": {
        "interface/fv.h": [
            *("add(a, b)", "sub(a, b)", "mul(a, b)", "carry(sub(mul(a, b), mul(a, c)))"),
            "mul(carry(add(mul(a, b), mul(a, b))), carry(sub(c, mul(a, b))))",
            *("either(0, a, b)", "either(1, a, b)", "exchange(a, 1)", "exchange(a, 2)"),
            *("square(a)", "difference(a, b)", "mul_uncarried(square(a), b)"),
            f"add_multiple(a, {2**17 - 1}, difference(b, c))",
        ],
        "field/parts/fv_ifma.h": [f"mul(scale_add(mul(a, b), {2**17 - 1}, mul(a, c)), a)"],
        "field/parts/fv_doubles.h": ["scale_add(a, -2, b)", "mul_uncarried(mul(a, b), c)"],
        "curve/comb.h": ["through_words(a)"],
    },
    "tuple": {
        "interface/tuple.h": [
            *("sub(a, b)", "carry(mul(a, b))", "carry(square(a))", "carry(mul(sub(a, b), c))"),
            "carry(mul(difference_sum(scale_add(c, 0, a)), sum_difference(scale_add(c, 0, b))))",
            *("carry(square(sum_difference(mul(a, b))))", "difference_sum(square(a))"),
            *("carry(scale_add(sub(a, b), 121665, c))", "carry(mul_by_prepared(a, b))"),
            *("exchange(a, 1)", "upper_half_from(a, b)", "either(0, a, b)", "either(1, a, b)"),
        ],
    },
    "quad": {
        "interface/quad.h": [
            *("add(a, b)", "sub(a, b)", "negate(a)", "carry(sum(a, 7))"),
            *("carry(negate(sum(a, 7)))", "mul(a, b)", "square(a)", "sub(mul(a, b), square(c))"),
            *("mul(sum(a, 3), sum(b, 4))", "mul(sum(a, 6), negate(sum(b, 2)))"),
            *("mul(negate(sum(a, 2)), negate(sum(b, 6)))", "mul(sub(sum(a, 4), sum(b, 3)), c)"),
            *("square(sum(a, 3))", "square(negate(sum(a, 3)))"),
            *("mul_short(add(a, a), sub(b, c))", "mul_short(sum(a, 4), b)"),
        ],
    },
}


def for_headers(headers: set[str], interfaces: Sequence[str]) -> dict[str, list[str]]:
    return {
        interface: [text for header, texts in table.items() if header in headers for text in texts]
        for interface, table in EXPRESSIONS.items()
        if interface in interfaces
    }
