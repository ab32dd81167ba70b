"""How a claim is refuted. One that can be neither proved nor refuted raises ir.Unsupported."""


class Refuted(Exception):
    """The code does not do what is claimed of it."""


def require(holds: object, message: str) -> None:
    if not holds:
        raise Refuted(message)
