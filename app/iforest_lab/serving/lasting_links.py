"""A token for `serve FILE` that is the same after a restart, so that open tabs find their table."""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path

from iforest_lab.sets.files import cache_folder

_KEY_BYTES = 32


def lasting_token(file: Path) -> str:
    """It is made from the file's path and a random key that only this user can read."""
    return hmac.new(_key(), os.fsencode(file.resolve()), "sha256").hexdigest()[:40]


def _key() -> bytes:
    path, fresh = cache_folder() / "link-key", secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError):  # With nowhere to keep it, a link lasts only until the lab stops.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        if len(kept := path.read_bytes()) == _KEY_BYTES:
            return kept
        path.write_bytes(fresh)
    return fresh
