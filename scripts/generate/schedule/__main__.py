"""python -m generate.schedule [--with DIR] [--moves N] [PATTERN]..."""

from pathlib import Path

import click

from generate.schedule import directories
from generate.schedule.machine import DESCRIBED
from generate.schedule.search import HEAT
from scalarbench.errors import Failure, UserError


@click.command()
@click.argument("patterns", nargs=-1)
@click.option(
    "--with",
    "own",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Schedule this directory of your own, and none of ours. Repeatable.",
)
@click.option(
    "--moves",
    default=0,
    type=click.IntRange(min=0),
    help="Search for a better order with this many moves.",
)
@click.option(
    "--heat", default=HEAT, help="How much worse, in 1/1024 cycles, a move may be at first."
)
@click.option("--seed", default=0)
@click.option("--fresh", is_flag=True, help="Start from the C code's order, not the stored one.")
@click.option(
    "--core",
    "cores",
    multiple=True,
    type=click.Choice(list(DESCRIBED)),
    help="Schedule for this core, not the stored ones. Repeat it for one order that suits several.",
)
@click.option(
    "--span",
    type=click.IntRange(min=16),
    help="Move this many operations at a time, which is faster on a long routine.",
)
def main(
    patterns: tuple[str, ...],
    own: tuple[Path, ...],
    moves: int,
    heat: int,
    seed: int,
    fresh: bool,
    cores: tuple[str, ...],
    span: int | None,
) -> None:
    """Write each scheduled routine's assembly from its C and its stored order."""
    for each in directories.select(patterns, own):
        try:
            cost = each.reorder(fresh, moves, seed, heat, cores, span or 0)
            each.write()
        except (Failure, OSError) as failure:
            raise UserError(f"{each.name} cannot be scheduled: {failure}") from failure
        click.echo(f"{each.name}: cost {cost:.1f} in the model")


if __name__ == "__main__":
    main()
