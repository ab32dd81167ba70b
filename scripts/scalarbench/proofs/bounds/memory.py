"""Memory as separate blocks of words. Addresses are public, so every access is to a known place."""

from collections.abc import Callable, Iterator, Sequence

from scalarbench.proofs.bounds import integers, words
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.ir.reader import Fault, Type

MAX_CELL = 16


class Block:
    """A variable. `cells` maps an offset to the size and value of the word stored there."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.cells: dict[int, tuple[int, Word]] = {}
        self.uniform: int | None = 0  # the size of all cells, if they have one and are aligned
        self.constant = False  # known and never written
        self.writable = True

    def value(self, offset: int) -> Word:
        """Of the cell that starts at the offset."""
        return self.cells[offset][1]

    def _overlapping(self, offset: int, size: int) -> list[int]:
        if offset < 0 or offset + size > self.size:
            raise Fault(f"an access is out of bounds at {integers.where()}")
        step = self.uniform or 1
        first = offset - offset % step if self.uniform else offset - MAX_CELL + 1
        cells = self.cells
        starts = range(first, offset + size, step)
        return [at for at in starts if at in cells and at + cells[at][0] > offset]

    def is_set(self, offset: int, size: int) -> bool:
        """Whether anything was ever stored in that range."""
        return offset in self.cells or bool(self._overlapping(offset, size))

    def pieces(self, offset: int, size: int) -> Iterator[tuple[Word, int]]:
        """The words that make up a range, each with its size."""
        position, end = offset, offset + size
        for at in [*self._overlapping(offset, size), end]:
            while position < at:
                gap = min(at - position, 8)
                yield words.undefined(8 * gap), gap
                position += gap
            if at < end:
                width, value = self.cells[at][0], self.value(at)
                length = min(at + width, end) - position
                yield words.piece(value, 8 * width, 8 * (position - at), 8 * length), length
                position += length

    def read(self, offset: int, size: int) -> Word:
        cell = self.cells.get(offset)
        if cell and cell[0] == size:
            return self.value(offset)
        return words.concat([(x, 8 * length) for x, length in self.pieces(offset, size)])

    def write(self, offset: int, size: int, value: Word) -> None:
        if self.constant or not self.writable:
            raise Fault(f"an input or a constant is overwritten at {integers.where()}")
        cell = self.cells.get(offset)
        if not cell or cell[0] != size:
            end = offset + size
            for at in self._overlapping(offset, size):
                stop = at + self.cells[at][0]
                kept = [(a, b - a) for a, b in ((at, offset), (end, stop)) if a < b]
                remains = [(a, length, self.read(a, length)) for a, length in kept]
                self.drop(at)
                for remainder in remains:
                    self.uniform = None
                    self.put(*remainder)
            self.uniform = size if self.uniform in (0, size) and not offset % size else None
        self.put(offset, size, value)

    def put(self, offset: int, size: int, value: Word) -> None:
        self.cells[offset] = size, value

    def drop(self, offset: int) -> None:
        del self.cells[offset]


class Shadow(Block):
    """A callee's copy of a caller's block. It learns each cell through `fetch`, on first use."""

    def __init__(self, original: Block, fetch: Callable[[int, int], Word]) -> None:
        super().__init__(original.size)
        self.cells, self.uniform = original.cells.copy(), original.uniform
        self.fetch, self.writable = fetch, original.writable
        self.unread = set(self.cells)
        self.written: set[int] = set()

    def value(self, offset: int) -> Word:
        if offset in self.unread:
            self.unread.remove(offset)
            size = self.cells[offset][0]
            self.cells[offset] = size, self.fetch(offset, size)
        return self.cells[offset][1]

    def put(self, offset: int, size: int, value: Word) -> None:
        self.cells[offset] = size, value
        self.unread.discard(offset)
        self.written.add(offset)

    def drop(self, offset: int) -> None:
        del self.cells[offset]
        self.unread.discard(offset)
        self.written.discard(offset)


Pointer = tuple[Block, int]


def load(pointer: Pointer, kind: Type) -> Word:
    block, offset = pointer
    if not kind.members:
        return block.read(offset, kind.size)
    members = map(kind.member, range(kind.count or len(kind.members)))
    return [load((block, offset + step), member) for step, member in members]


def store(pointer: Pointer, kind: Type, value: Word) -> None:
    block, offset = pointer
    if not kind.members:
        block.write(offset, kind.size, value)
        return
    for i, element in enumerate(value):
        step, member = kind.member(i)
        store((block, offset + step), member, element)


def copy(target: Pointer, source: Pointer, size: int) -> None:
    block, offset = target
    for value, length in list(source[0].pieces(source[1], size)):
        block.write(offset, length, value)
        offset += length


def copy_of(source: Pointer, size: int) -> Pointer:
    copy(target := (Block(size), 0), source, size)
    return target


def holding(values: Sequence[Word], size: int, writable: bool = True) -> Pointer:
    """A new array of these words, of `size` bytes each."""
    block = Block(size * len(values))
    for i, value in enumerate(values):
        block.write(size * i, size, value)
    block.writable = writable
    return block, 0


def fill(target: Pointer, byte: Word, size: int) -> None:
    for start in range(0, size, 8):
        length = min(size - start, 8)
        target[0].write(target[1] + start, length, words.concat([(byte, 8)] * length))
