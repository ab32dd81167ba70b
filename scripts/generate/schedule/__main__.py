"""python -m generate.schedule [--moves N] [DIRECTORY]..."""

import click

from generate.schedule import directories
from generate.schedule.search import first_order, search
from generate.schedule.trace import trace
from scalarbench import catalog
from scalarbench.files import write_atomically


@click.command()
@click.argument("patterns", nargs=-1)
@click.option("--moves", default=0, help="Search for a better order with this many moves.")
@click.option(
    "--heat", default=64, help="How much worse, in 1/1024 cycles, a move may be at first."
)
@click.option("--seed", default=0)
@click.option("--fresh", is_flag=True, help="Start from the C code's order, not the stored one.")
def main(patterns: tuple[str, ...], moves: int, heat: int, seed: int, fresh: bool) -> None:
    """Write each scheduled directory's ladder.S from its C step and its stored order."""
    for implementation in catalog.select(directories.scheduled(), patterns):
        step = trace(implementation.path)
        order = first_order(step) if fresh else directories.stored_order(implementation, step)
        schedule = search(step, order, moves, heat, seed)
        directories.store_order(implementation, step, schedule.order)
        text = directories.assembly(implementation)
        write_atomically(implementation.path / "ladder.S", text.encode())
        click.echo(f"{implementation.name}: cost {schedule.cost:.1f} in the model")


main()
