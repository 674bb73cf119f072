"""What the browser downloads, without what it has no use for.

Many hosts compress little but HTML. So the large files are compressed here, and unpacked there.
Their suffix is one that no host takes for its own work.
"""

import gzip
import io
import json
import zipfile
from collections.abc import Collection
from compression import zstd
from pathlib import Path

_OTHER_LIBRARIES = "arrow", "dask", "duckdb", "ibis", "pandas_like", "polars", "spark_like", "sql"
UNUSED_IN_PACKAGES = (
    "**/tests/**",
    "**/__pycache__/**",
    "**/*.pyi",
    "**/*.pyd",
    "**/*.pxd",
    "**/*.a",
    "**/*.c",
    "*/RECORD",
    "bin/**",
    *(f"narwhals/_{frames}/**" for frames in _OTHER_LIBRARIES),
    "numbergen/**",
    "numpy/_core/*_tests.*",
    "numpy/_core/include/**",
    "numpy/f2py/**",
    "numpy/fft/**",
    "numpy/linalg/lapack_lite.*",
    "numpy/polynomial/**",
    "numpy/random/_examples/**",
    "numpy/testing/**",
    # These need a server or a terminal, and are free to use what is new in Python 3.15.
    "iforest_lab/__main__.py",
    "iforest_lab/cli/**",
    "iforest_lab/homework/**",
    "iforest_lab/serving/**",
    # The page has these already.
    "iforest_assets/static/*/*.js",
    "iforest_assets/static/fonts/inter*",
    "iforest_assets/static/fonts/source*",
)
UNUSED_IN_STANDARD_LIBRARY = (
    "_pyrepl/**",
    "dbm/**",
    "doctest.py",
    "imaplib.py",
    "mailbox.py",
    "pdb.py",
    "pickletools.py",
    "pydoc.py",
    "unittest/**",
    "wsgiref/**",
    "xmlrpc/**",
)


def remove(folder: Path, patterns: Collection[str]) -> None:
    for file in [file for pattern in patterns for file in folder.glob(pattern)]:
        if file.is_file():
            file.unlink()


def write(path: Path, content: bytes, for_python: bool = False) -> None:
    """Python can unpack Zstandard, which is a quarter smaller. Not every browser can."""
    packed = zstd.compress(content, 17) if for_python else gzip.compress(content, 9, mtime=0)
    path.parent.mkdir(exist_ok=True)
    path.with_name(f"{path.name}.pack").write_bytes(packed)


def files_in(folder: Path) -> dict[str, bytes]:
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def zipped(folder: Path) -> bytes:
    """Not compressed, since the browser's own code inflates the whole sooner than Python would."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, file in files_in(folder).items():
            archive.writestr(zipfile.ZipInfo(name), file)
    return content.getvalue()


def joined(folder: Path) -> bytes:
    """A line of names and sizes, and then the files. Python would need a second to unzip them."""
    files = files_in(folder)
    sizes = [(name, len(file)) for name, file in files.items()]
    return b"".join([json.dumps(sizes).encode(), b"\n", *files.values()])
