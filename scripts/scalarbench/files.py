"""Reading and writing the files that users keep."""

import json
import os
import uuid
from pathlib import Path
from typing import Any

from scalarbench.errors import UserError

MAX_JSON_BYTES = 256 << 20


def read_json(path: Path, what: str) -> Any:
    if path.stat().st_size > MAX_JSON_BYTES:
        raise UserError(f"{path} is larger than {MAX_JSON_BYTES >> 20} MiB, the limit for a {what}")
    if (data := path.read_bytes()).startswith(b"\x1f\x8b"):
        raise UserError(f"{path} is compressed with gzip: unpack it first")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not a {what}: it is not JSON ({error})") from error


def write_atomically(path: Path, data: bytes) -> None:
    """An interruption leaves either the old contents or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
