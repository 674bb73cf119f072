"""Writing the site: `index.html`, a service worker, and a folder that is named after the build."""

import hashlib
import json
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import iforest_assets
from iforest_assets import palette
from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import RefusalError, preferences, say
from iforest_lab.site import packing, parts, prepared
from iforest_lab.ui import page
from iforest_lab.ui.answers import to_json
from iforest_lab.ui.templates import render

MARKER = ".nojekyll"  # or GitHub Pages would process the files
OURS = "iforest", "iforest_lab", "iforest_assets"
BUILDS = "lab-" + "[0-9a-f]" * 12
_STATIC = "fonts/*", "notes/*", "document.css", "fonts.css", "icon.svg", "site/worker.js"
_PYTHON = "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "packages"  # as needed
_WORDS = "name", "starting", "failed", "not_fetched", "from_file", "sandboxed", "no_scripts"


def build(folder: Path) -> None:
    """Nothing is written to the folder until every part has been made."""
    if folder.exists() and any(folder.iterdir()) and not _builds_in(folder):
        raise RefusalError("site.not_empty", folder=str(folder))
    parts.require_node()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as threads:
        lab = Path(scratch, "lab")
        _add_page(lab)
        python = threads.submit(_add_python, Path(scratch), lab)
        for name, story in prepared.stories():
            if python.done():
                python.result()  # If it has failed, there is no use in going on.
            packing.write(lab / "stories" / name, to_json(story).encode())
        python.result()
        publish(lab, folder)


def _builds_in(folder: Path) -> set[Path]:
    """Release 0.1.0 had no folder for each build, and is known by its `python.zip`."""
    return {*folder.glob(BUILDS), *folder.glob("python.zip")}


def _add_page(lab: Path) -> None:
    static = Path(str(iforest_assets.ROOT / "static"))
    for file in [file for pattern in _STATIC for file in static.glob(pattern)]:
        (target := lab / file.relative_to(static)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    scripts = page.scripts(CURRICULUM)
    (lab / "lab.js").write_bytes(scripts["lab.js"])
    packing.write(lab / "bokeh.js", scripts["bokeh.js"])


def _add_python(scratch: Path, lab: Path) -> None:
    """Pyodide and the packages, and each lesson's opening as they draw it."""
    runtime, packages, standard = scratch / "pyodide", scratch / "packages", scratch / "standard"
    parts.fetch_runtime(scratch, runtime)
    parts.fetch_packages(packages)
    for package in OURS:
        shutil.copytree(str(files(package)), packages / package)
    (packages / "iforest_lab" / "__init__.py").write_text("")  # It offers only `serving`.
    about = packages / f"iforest_lab-{version('iforest-lab')}.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Name: iforest-lab\nVersion: {version('iforest-lab')}\n")
    shutil.unpack_archive(runtime / "python_stdlib.zip", standard)
    packing.remove(packages, packing.UNUSED_IN_PACKAGES)
    parts.precompile(runtime, scratch)
    packing.remove(standard, packing.UNUSED_IN_STANDARD_LIBRARY)
    # Python starts on as little as it can, while the rest is on its way.
    to_start = (scratch / "started_with").read_text().split()
    for module in list(standard.iterdir()):
        if module.stem not in to_start:
            module.move_into(packages)

    for key, openings in packing.files_in(scratch / "openings").items():
        packing.write(lab / "openings" / key, openings)
    for name in "pyodide.asm.mjs", "pyodide.asm.wasm":
        packing.write(lab / "python" / name, (runtime / name).read_bytes())
    packing.write(lab / "python" / "python_stdlib.zip", packing.zipped(standard))
    packing.write(lab / "python" / "packages", packing.joined(packages), for_python=True)
    # A stock nginx does not know that `.mjs` is JavaScript.
    shutil.copyfile(runtime / "pyodide.mjs", lab / "python" / "pyodide.js")
    lock = json.loads((runtime / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    (lab / "python" / "lock.js").write_text(f"export default {json.dumps(lock)}")


def publish(lab: Path, folder: Path) -> None:
    """Each build has addresses of its own, so no cache on the way can mix two of them."""
    made, keeper = packing.files_in(lab), iforest_assets.read("static/site/service_worker.js")
    digest = hashlib.sha256(b"".join([*made.values(), (_index(lab, "") + keeper).encode()]))
    name = f"lab-{digest.hexdigest()[:12]}"
    kept = [f"{name}/{file}" for file in made]
    shutil.copytree(lab, folder / name, dirs_exist_ok=True)
    (folder / "index.html").write_text(_index(lab, name), encoding="utf-8")
    (folder / "service_worker.js").write_text(
        f"const BUILD = {json.dumps(name)}\nconst FILES = {json.dumps(kept)}\n\n{keeper}",
        encoding="utf-8",
    )
    (folder / MARKER).touch()
    for old in _builds_in(folder) - {folder / name}:
        shutil.rmtree(old) if old.is_dir() else old.unlink()


def _index(lab: Path, name: str) -> str:
    words = {}
    for lang in preferences.LANGUAGES:
        with preferences.using(preferences.Preferences(lang)):
            words[lang] = {word: say(f"lab.{word}") for word in _WORDS} | {
                "dir": say("language.direction"),
                "titles": {key: say(f"{key}.title") for key in CURRICULUM.keys},
            }
    about = {
        "folder": name,
        "python": [(part, (lab / "python" / f"{part}.pack").stat().st_size) for part in _PYTHON],
        "links": prepared.lessons_by_link(),
        "choices": list(preferences.CHOICES.items()),
        "story": prepared.STORY,
        "dark": palette.css_variables("dark"),
        "words": words,
    }
    return render("site/index.html", about=about, folder=name, words=words)
