"""What the operations of the fields compute, lane by lane."""

from collections.abc import Callable
from typing import Any

from scalarbench.proofs.claims import laws
from scalarbench.proofs.claims.claim import claim
from scalarbench.proofs.claims.frame import Frame

# Those that multiply elements. A function that calls one is a formula, and needs a claim.
PRODUCTS = {"fe_mul", "fe_square", "quad_mul", "quad_square", "quad_mul_lifted"}
PRODUCTS |= {"quad_square_lifted", "fv_mul", "fv_square", "fv_mul_uncarried", "fv_add_product"}
PRODUCTS |= {"quad_mul_short", "quad_mul_short_lifted", "comb_multiply"}
PRODUCTS |= {"fe4_mul", "fe4_square", "mul2", "square2", "quad52_mul"}


def lanewise(names: str, signature: str, function: Callable[..., Any]) -> None:
    """The function takes a lane of each input, and gives that lane of the output, or of each."""

    @claim(names, signature, operation=True)
    def statement(f: Frame) -> None:
        parameters = list(enumerate(f.call.parameters))
        outputs = [i for i, parameter in parameters if parameter.written]
        lanes, columns = f.count(outputs[0]), []
        for i, parameter in parameters:
            if parameter.read:
                columns.append(f.take(i))
            elif parameter.kind == "masks":
                columns.append(f.masks(i, lanes))
            elif parameter.kind != "buffer":
                columns.append([f.mask(i) if parameter.kind == "mask" else f.public(i)] * lanes)
        rows = [function(*row) for row in zip(*(column[:lanes] for column in columns), strict=True)]
        for k, i in enumerate(outputs):
            f.equal(f.result(i), [row[k] if len(outputs) > 1 else row for row in rows], "the value")


def _itself(a: Any) -> Any:
    return a


def _choose(mask: Any, if_set: Any, if_clear: Any) -> Any:
    return if_clear + mask * (if_set - if_clear)


def _swap(a: Any, b: Any, mask: Any) -> Any:
    return _choose(mask, b, a), _choose(mask, a, b)


for _type in "fe", "fv", "quad":
    _one, _two = f">{_type} <{_type}", f">{_type} <{_type} <{_type}"
    lanewise(f"{_type}_add", _two, lambda a, b: a + b)
    lanewise(f"{_type}_sub {_type}_difference", _two, lambda a, b: a - b)
    lanewise(f"{_type}_mul {_type}_mul_lifted {_type}_mul_uncarried", _two, lambda a, b: a * b)
    lanewise(f"{_type}_square {_type}_square_lifted", _one, lambda a: a * a)
    lanewise(f"{_type}_add_multiple", f"{_one} int <{_type}", lambda a, c, b: a + c * b)

lanewise("fe_from_number", ">fe <number", _itself)
lanewise("fe_to_number", ">number <fe", _itself)
lanewise("fe_set_small", ">fe int", _itself)
lanewise("fe_carry", "<>fe", _itself)
lanewise("fe_mul_small", ">fe <fe int", lambda a, c: a * c)
lanewise("fe_move", "<>fe <fe mask", lambda r, a, mask: _choose(mask, a, r))
lanewise("fe_select", ">fe <fe <fe mask", lambda a, b, mask: _choose(mask, b, a))
lanewise("fe_swap", "<>fe <>fe mask", _swap)

lanewise("fe4_from_numbers", ">fe4 <number*4", _itself)

lanewise("fv_from_numbers", ">fv <number*lanes", _itself)
lanewise("fv_from_words", ">fv <words", _itself)
lanewise("comb_multiply", ">fv <fv <fv", lambda a, b: a * b)
lanewise("fv_carry", ">fv <fv", _itself)
lanewise("fv_choose", ">fv masks <fv <fv", _choose)

lanewise("quad_from_numbers", ">quad <number*4", _itself)
lanewise("quad_mul_short quad_mul_short_lifted", ">quad <quad <quad", lambda a, b: a * b)
lanewise("quad52_from_quad", ">quad52 <quad", _itself)
lanewise("quad52_to_quad", ">quad <quad52", _itself)
lanewise("quad_carry", "<>quad", _itself)
lanewise("quad_negate_where", "<>quad masks", lambda a, mask: _choose(mask, -a, a))

lanewise("tuple_swap", "<>columns <>columns mask", _swap)


@claim("tuple_swap_lanes", "<>columns <>columns masks", operation=True)
def _swap_lanes(f: Frame) -> None:
    mask, pairs = f.mask(2), list(zip(f.take(0), f.take(1), strict=True))
    for index, wanted in enumerate(zip(*(_swap(a, b, mask) for a, b in pairs), strict=True)):
        f.equal(f.result(index), wanted, "the value")


def _to_number(f: Frame) -> None:
    [element] = f.variables(1)
    f.give(1, [element], f.public(2))
    f.equal(f.result(0), [element], "the number")


for _type in "fe4", "fv", "quad", "tuple":
    claim(f"{_type}_to_number", f">number <{_type} int", operation=True)(_to_number)


@claim("fv_exchange", ">fv <fv int", operation=True)
def _exchange(f: Frame) -> None:
    a = f.take(1)
    f.equal(f.result(0), [a[lane ^ f.public(2)] for lane in range(len(a))], "a lane")


@claim("quad_unpack", ">quad <quad_words", operation=True)
def _unpack(f: Frame) -> None:
    """In Montgomery's form the integers hold a multiple of the elements."""
    integers = f.take(1)
    laws.proportional(f.result(0), integers, "the value")


@claim("quad_from_small", ">quad int int int int", operation=True)
def _from_small(f: Frame) -> None:
    f.equal(f.result(0), [(f.public(i) + 2**31) % 2**32 - 2**31 for i in range(1, 5)], "a lane")


@claim("columns2", ">columns <number <number", operation=True)
def _columns(f: Frame) -> None:
    wanted = [*f.take(1), *f.take(2)]
    f.equal(f.result(0), wanted, "the value")


@claim("carry4", "<>columns int <>columns int", operation=True)
def _carry_columns(f: Frame) -> None:
    """Its results are carried tuples, and as they are, sum and difference, or the reverse."""
    operands = {index: f.take(index) for index in (0, 2)}
    for index, (a, b) in operands.items():
        wanted = [(a, b), (a + b, a - b), (a - b, a + b)][f.public(index + 1)]
        f.equal(f.result(index, layout="tuple"), wanted, "the value")
