import dataclasses
import re

import click

from scalarbench.studies import montgomery, primes
from scalarbench.terminal import console


def _span(_context: click.Context, _option: click.Parameter, text: str) -> range:
    if match := re.fullmatch(r"(-?\d{1,6})(?:\.\.(-?\d{1,6}))?", text):
        if span := range(int(match[1]), int(match[2] or match[1]) + 1):
            return span
        raise click.BadParameter(f"{text} is empty: put the smaller number first")
    raise click.BadParameter(f"{text!r} is not a number of up to six digits or a range like -2..2")


@click.command("primes", context_settings={"show_default": True})
@click.option("--bits", default="216..521", callback=_span, metavar="RANGE", help="Length of p.")
@click.option("-r", default="1..2", callback=_span, metavar="RANGE", help="Values of r.")
@click.option("-s", default="0..2", callback=_span, metavar="RANGE", help="Values of s.")
@click.option("-t", default="-3..3", callback=_span, metavar="RANGE", help="Values of t.")
@click.option(
    "--rank",
    type=click.Choice(primes.METHODS),
    default="karatsuba",
    help="The multiplication whose cost orders the list.",
)
def command(bits: range, r: range, s: range, t: range, rank: str) -> None:
    """Search for primes p = r * 2^(2l) - s * 2^l - t that multiply cheaply.

    They are ranked by the linear operations that one level of Karatsuba or schoolbook
    multiplication needs, as in chapter 3 of Egrice's thesis. A RANGE is N or LOW..HIGH.
    For the primes 2^k - c, give -s 0 and a longer range of t, such as 1..400.
    """
    found = primes.search(bits, r, s, t, rank)
    if not found:
        console.say(f"No prime of {bits[0]} to {bits[-1]} bits has these coefficients.")
        return
    usable = dict.fromkeys(form for form in found if montgomery.Prime.of(form.value))
    rows = []
    for form in found:
        costs = (" ".join(map(str, dataclasses.astuple(form.cost(m)))) for m in primes.METHODS)
        numbers = form.value.bit_length(), form.r, form.s, form.t, form.half
        rows.append([str(form), *map(str, numbers), *costs, "yes" if form in usable else "no"])
    columns = ["probable prime", ">bits", ">r", ">s", ">t", ">l", "Karatsuba", "schoolbook", "new"]
    console.table("Costs are additions, shifts and multiples by other constants", columns, rows)
    console.paragraph(f"`scalarbench new` takes the primes {montgomery.FORMS}.")
    if first := next(iter(usable), None):
        console.say(f"  scalarbench new NAME --prime '{first}' -A A --order ORDER")
