"""Saying plainly why a path will not do."""

import errno
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from iforest_lab.messages import RefusalError, plain, say

_CAUSES = {
    errno.ENOENT: "missing",
    errno.ENOTDIR: "under_a_file",
    errno.EISDIR: "folder",
    errno.EEXIST: "exists",
    errno.EACCES: "forbidden",
    errno.EPERM: "forbidden",
    errno.EROFS: "forbidden",
    errno.ENOSPC: "full",
    errno.ENAMETOOLONG: "too_long",
    errno.ELOOP: "loop",
}


def in_plain_words(error: OSError) -> str:
    """What the system refused, without its error number."""
    code, why, path = error.errno, error.strerror or str(error), error.filename2 or error.filename
    if isinstance(error, shutil.Error) and isinstance(error.args[0], list):
        _, path, text = error.args[0][0]  # `copytree` keeps only the text of each failure.
        found = re.match(r"\[Errno (\d+)\] ([^:]*)", text)
        code, why = (int(found[1]), found[2]) if found else (None, text)
    if code in _CAUSES:
        why = plain(say(f"path.cause.{_CAUSES[code]}"))
    return plain(say("path.unusable", path=path, why=why) if path else say("path.failed", why=why))


def require_no_file_above(folder: Path) -> Path:
    """Returns the nearest folder that exists: this one, or the one in which it would be made."""
    for place in folder, *folder.parents:
        try:
            place.lstat()
        except FileNotFoundError, NotADirectoryError:
            continue
        if not place.is_dir():
            raise RefusalError("path.not_a_folder", path=str(place))
        return place
    raise RefusalError("command.no_folder", folder=str(folder))  # such as a drive on Windows


def require_writable_folder(folder: Path) -> None:
    """To be asked before long work. The folder need not exist yet."""
    nearest = require_no_file_above(folder)
    if not os.access(nearest, os.W_OK | os.X_OK):
        why = plain(say("path.cause.forbidden"))
        raise RefusalError("command.cannot_write", folder=str(nearest), why=why)


def require_unused(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists(follow_symlinks=False):
            raise RefusalError("path.taken", path=str(path))
