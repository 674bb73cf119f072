"""Writing the site."""

import shutil
import tempfile
import zipfile
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from iforest_assets import palette
from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import RefusalError, preferences
from iforest_lab.site import parts
from iforest_lab.ui import page
from iforest_lab.ui.templates import render

MARKER = ".nojekyll"  # or GitHub Pages would process the files
OURS = "iforest", "iforest_lab", "iforest_assets"
_UNUSED_FOLDERS = {"tests", "__pycache__", "bin", "f2py", "include", "sampledata", "testing"}
_UNUSED_PATHS = (
    # These need a server or a terminal, and are free to use what is new in Python 3.15.
    "iforest_lab/__main__.py",
    "iforest_lab/cli",
    "iforest_lab/homework",
    "iforest_lab/serving",
    "iforest_assets/static/fonts/inter",
    "iforest_assets/static/fonts/source",
)
_UNUSED_SUFFIXES = {".pyi", ".pyd", ".ts", ".map", ".a", ".png", ".gif", ".ico", ".pxd", ".less"}


def build(folder: Path) -> None:
    """Nothing is written to the folder until every part has been fetched."""
    if folder.exists() and any(folder.iterdir()) and not (folder / "python.zip").exists():
        raise RefusalError("site.not_empty", folder=str(folder))
    parts.require_node()
    with tempfile.TemporaryDirectory() as name:
        site, packages = Path(name, "site"), Path(name, "packages")
        shutil.copytree(str(files("iforest_assets") / "static"), site / "assets")
        parts.fetch_runtime(Path(name), site / "pyodide")
        parts.fetch_packages(packages)
        for name, script in page.scripts(CURRICULUM).items():
            (site / "assets" / name).write_bytes(script)
        _pack(packages, site)
        (site / "index.html").write_text(_index(site), encoding="utf-8")
        (site / MARKER).touch()
        shutil.copytree(site, folder, dirs_exist_ok=True)


def _pack(packages: Path, site: Path) -> None:
    """Zip up what Python needs, and its standard library, as bytecode."""
    for package in OURS:
        shutil.copytree(str(files(package)), packages / package)
    (packages / "iforest_lab" / "__init__.py").write_text("")  # It offers only `serving`.
    about = packages / f"iforest_lab-{version('iforest-lab')}.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Name: iforest-lab\nVersion: {version('iforest-lab')}\n")
    for file in list(packages.rglob("*")):
        if file.is_file() and _is_unused(file.relative_to(packages)):
            file.unlink()

    standard = packages.with_name("standard")
    shutil.unpack_archive(site / "pyodide" / "python_stdlib.zip", standard)
    parts.precompile(site / "pyodide", packages.parent)
    for folder, target in (packages, "python.zip"), (standard, "pyodide/python_stdlib.zip"):
        with zipfile.ZipFile(site / target, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(filter(Path.is_file, folder.rglob("*"))):
                archive.write(file, file.relative_to(folder))


def _is_unused(path: Path) -> bool:
    return bool(
        _UNUSED_FOLDERS.intersection(path.parts[:-1])
        or path.as_posix().startswith(_UNUSED_PATHS)
        or path.suffix in _UNUSED_SUFFIXES
        or path.name == "RECORD"
    )


def _index(site: Path) -> str:
    """It holds each lesson's question in each language, to show while Python starts."""
    asks = {key: CURRICULUM.new_lesson(key).ASKS for key in CURRICULUM.keys}
    previews = {}
    for lang in preferences.LANGUAGES:
        with preferences.using(preferences.Preferences(lang)):
            previews[lang] = {
                key: render("site/preview.html", key=key, asks=asks[key]) for key in asks
            }
    size = (site / "python.zip").stat().st_size
    dark = palette.css_variables("dark")
    return render("site/index.html", previews=previews, size=size, dark=dark)
