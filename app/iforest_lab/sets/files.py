"""Finding and fetching the sets that are not bundled. No file is used without its checksum."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from typing import Literal
from urllib.error import HTTPError

from iforest.utils.progress import Steps
from iforest_lab.sets.catalogue import Entry, entry

_TIMEOUT_SECONDS, _CHUNK_BYTES = 8, 1 << 16


type Cause = Literal[
    "missing", "offline", "refused", "gone", "failing", "interrupted", "corrupt", "unsaved"
]


class DataError(ValueError):
    """A set cannot be had. `status` is the HTTP status, if a server answered with an error."""

    def __init__(self, cause: Cause, text: str, status: int | None = None) -> None:
        super().__init__(text)
        self.cause, self.status = cause, status


def cache_folder() -> Path:
    """Where downloads are kept."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "iforest-lab"


def find(name: str) -> Path | None:
    """A sound copy, in the folder that IFOREST_DATA names or else in the cache."""
    return next((path for path, sound in _copies(entry(name)) if sound), None)


def is_here(name: str) -> bool:
    """Whether the set can be loaded with no download."""
    return not entry(name).url or find(name) is not None


def is_damaged(name: str) -> bool:
    """Whether there are copies, but none with the right checksum."""
    return not is_here(name) and any(_copies(entry(name)))


def can_download() -> bool:
    """The static site makes no request to another host."""
    return sys.platform != "emscripten"


def download(name: str) -> Steps[None]:
    """Fetch a set into the cache, unless it is here already."""
    if is_here(name):
        return
    wanted = entry(name)
    content = yield from _receive(wanted)
    if hashlib.sha256(content).hexdigest() != wanted.sha256:
        raise DataError("corrupt", f"the download of {wanted.title} has the wrong SHA-256")
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        # Written aside and then moved, so that nobody reads half a file.
        with tempfile.TemporaryDirectory(dir=cache_folder()) as aside:
            Path(aside, wanted.file).write_bytes(content)
            Path(aside, wanted.file).replace(cache_folder() / wanted.file)
    except OSError as error:
        raise DataError("unsaved", f"{wanted.title} could not be saved: {error}") from error


def _receive(wanted: Entry) -> Steps[bytearray]:
    if not can_download():
        raise DataError("offline", "the static site makes no request to another host")
    content, failed = bytearray(), f"{wanted.title} could not be downloaded"
    cause: Cause = "offline"
    try:
        # It needs sockets, which a browser's Python lacks, as it does lazy imports.
        from urllib.request import urlopen  # noqa: PLC0415

        with urlopen(wanted.url, timeout=_TIMEOUT_SECONDS) as response:
            cause = "interrupted"
            while len(content) <= wanted.size and (chunk := response.read1(_CHUNK_BYTES)):
                content += chunk
                yield min(len(content) / wanted.size, 1)
            # `read1` does not complain when the connection closes before the announced length.
            if len(content) < wanted.size and (owed := getattr(response, "length", None)):
                raise IncompleteRead(bytes(content), owed)
    except HTTPError as error:
        error.close()
        raise DataError(_cause_of(error.code), f"{failed}: {error}", error.code) from error
    except (OSError, ImportError, HTTPException) as error:
        raise DataError(cause, f"{failed}: {error}") from error
    return content


def _cause_of(status: int) -> Cause:
    """Only a server that is "failing" is worth asking again."""
    if status in (404, 410):
        return "gone"
    return "failing" if status >= 500 or status in (408, 429) else "refused"


def _copies(wanted: Entry) -> Iterator[tuple[Path, bool]]:
    for folder in filter(None, [os.environ.get("IFOREST_DATA"), cache_folder()]):
        path = Path(str(folder), wanted.file).expanduser()
        try:
            stat = path.stat()
            yield path, _checksum(path, stat.st_mtime_ns, stat.st_size) == wanted.sha256
        except OSError:
            continue


@lru_cache(maxsize=32)
def _checksum(path: Path, *_version: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
