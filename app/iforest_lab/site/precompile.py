"""Run by Pyodide while the site is built. Bytecode starts sooner than source, but is larger."""

import py_compile
import re
import sys
from pathlib import Path

from iforest_lab.lessons import CURRICULUM
from iforest_lab.site.bridge import Bridge


def precompile(folder: str) -> None:
    """Open the lab, and replace each source file that it needed with bytecode."""
    # The browser's Python is older than the lab's, so newer syntax must stop the build.
    for source in Path(folder, "packages").glob("iforest*/**/*.py"):
        compile(source.read_bytes(), source, "exec")
    for query in "", f"lesson={CURRICULUM.implied}":  # The first lesson needs no plots.
        Bridge(query).first()
    sys.modules.pop("iforest.reference", None)  # `build` reads it, so it stays as source.
    for module in list(sys.modules.values()):
        name = getattr(module, "__dict__", {}).get("__file__") or ""
        source = Path(re.sub(r"^/lib/python\d+\.zip", f"{folder}/standard", name))
        if source.suffix == ".py" and source.is_relative_to(folder) and source.exists():
            py_compile.compile(str(source), f"{source}c", dfile=source.name, doraise=True)
            source.unlink()
