"""Run by Pyodide while the site is built, so that what it leaves suits the browser's Python."""

import pickle
import py_compile
import re
import sys
from pathlib import Path

from iforest_lab.compute import sweeps, timing
from iforest_lab.lessons import CURRICULUM
from iforest_lab.site import bridge, prepared
from iforest_lab.ui import templates
from iforest_lab.ui.answers import to_json


def precompile(folder: str) -> None:
    """Draw each lesson's opening, and keep the results, templates and bytecode that this needed."""
    packages = Path(__file__).parents[2]
    # The browser's Python is older than the lab's, so newer syntax must stop the build.
    for source in packages.glob("iforest*/**/*.py"):
        compile(source.read_bytes(), source, "exec")
    bridge.TEMPLATES.mkdir()
    templates.keep_compiled_in(str(bridge.TEMPLATES))
    timing.stop_the_clock()
    sweeps.store.is_filling = True
    Path(folder, "openings").mkdir()
    for key in CURRICULUM.keys:
        Path(folder, "openings", key).write_text(to_json(prepared.openings(key)), encoding="utf-8")
    bridge.STORED.write_bytes(pickle.dumps((prepared.opening_links(), sweeps.store.pickled)))
    _replace_imported_sources(packages, Path(folder, "standard"))


def _replace_imported_sources(packages: Path, standard: Path) -> None:
    """Bytecode starts sooner. The other modules are seldom wanted, and stay as they are."""
    sys.modules.pop("iforest.reference", None)  # `build` reads it, so it stays as source.
    for module in list(sys.modules.values()):
        name = getattr(module, "__dict__", {}).get("__file__") or ""
        source = Path(re.sub(r"^/lib/python\d+\.zip", str(standard), name))
        if source.suffix == ".py" and {packages, standard} & {*source.parents} and source.exists():
            py_compile.compile(str(source), f"{source}c", dfile=source.name, doraise=True)
            source.unlink()
