"""Where a command's results, notes and progress go."""

import locale
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from tqdm import tqdm

from iforest.utils.progress import Steps, finish
from iforest_lab.cli.paths import require_no_file_above
from iforest_lab.messages import RefusalError, label


@contextmanager
def results_to(path: Path | None, sources: list[Path]) -> Iterator[Callable[[bytes], object]]:
    """A file appears under its name only when it is whole."""
    if path is None:
        yield sys.stdout.buffer.write
        return
    if path.exists() and any(map(path.samefile, sources)):
        raise RefusalError("command.same_file")
    if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
        with path.open("wb") as stream:
            yield stream.write
        return
    if require_no_file_above(path.parent) != path.parent:
        raise RefusalError("command.no_folder", folder=str(path.parent))
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise RefusalError("command.read_only", path=str(path))
    try:
        drafts = tempfile.TemporaryDirectory(dir=path.resolve().parent)
    except OSError as error:
        raise RefusalError(
            "command.cannot_write", folder=str(path.parent), why=error.strerror
        ) from error
    with _cleaning_up_if_stopped(), drafts as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            yield file.write
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path.resolve())


@contextmanager
def new_files() -> Iterator[Callable[[Path, str], None]]:
    """Either all of the files are written or none is, and none replaces another."""
    removals: list[Callable[[], None]] = []

    def write(path: Path, text: str) -> None:
        for folder in reversed(path.parents):
            if not folder.is_dir():
                folder.mkdir()
                removals.append(folder.rmdir)
        with path.open("x", encoding="utf-8") as file:
            removals.append(path.unlink)
            file.write(text)

    try:
        with _cleaning_up_if_stopped():
            yield write
    except BaseException:
        for remove in reversed(removals):
            with suppress(OSError):
                remove()
        raise


@contextmanager
def _cleaning_up_if_stopped() -> Iterator[None]:
    """These signals would end Python at once, and leave a draft that holds the user's data."""
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        stops = []
    usual = [stop for stop in stops if signal.getsignal(stop) is signal.SIG_DFL]  # not under nohup
    for stop in usual:
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in usual:
            signal.signal(stop, signal.SIG_DFL)


def local_decimal_mark() -> str:
    """That of the user's own region, and so of their spreadsheet program."""
    with suppress(locale.Error):
        locale.setlocale(locale.LC_NUMERIC, "")
    return str(locale.localeconv()["decimal_point"])


def with_progress[T](steps: Steps[T], stage: str) -> T:
    """Take all the steps, with a progress bar if a terminal is watching."""
    if not sys.stderr.isatty():
        return finish(steps)
    look = "{desc} {percentage:3.0f}%|{bar}| {remaining}"
    with tqdm(desc=label(f"stage.{stage}"), total=1, bar_format=look, leave=False) as bar:
        return finish(steps, lambda done: bar.update(done - bar.n))


def tell(text: str) -> None:
    """A note for the user. A cell must not be able to steer the terminal."""
    try:
        print("".join(c for c in text if c.isprintable() or c == "\u200c"), file=sys.stderr)
    except BrokenPipeError:  # No one reads the notes any more, but the results are still wanted.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
