"""Fetching what the site is made of, through pip and npm and so from the user's own registries."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from iforest_lab.messages import RefusalError

PYODIDE, PYTHON, PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
NODE = 26
RUNTIME = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"
PACKAGES = [
    "beautifulsoup4==4.15.0",
    "defusedxml==0.7.1",
    "et_xmlfile==2.0.0",
    "jinja2==3.1.6",
    "narwhals==2.31.0",
    "numpy==2.6.0",
    "openpyxl==3.1.5",
    "param==2.6.0",
    "soupsieve==4.2",
    "typing_extensions==4.16.0",
]
# This has no wheel for the browser, but its Python files work without the compiled one.
PYTHON_FILES_ONLY = ["markupsafe==3.0.4"]


def require_node() -> None:
    """Refuse to start without npm and a Node.js that is new enough."""
    _find("npm")
    found = subprocess.check_output([_find("node"), "--version"], text=True).strip().lstrip("v")
    if int(found.partition(".")[0]) < NODE:
        raise RefusalError("site.old_node", needed=NODE, found=found)


def fetch_runtime(scratch: Path, target: Path) -> None:
    """Pyodide: Python for the browser."""
    _run(
        "Fetching Pyodide",
        [_find("npm"), "pack", f"pyodide@{PYODIDE}", "--pack-destination", str(scratch)],
    )
    target.mkdir()
    with tarfile.open(scratch / f"pyodide-{PYODIDE}.tgz") as archive:
        for name in (*RUNTIME, "pyodide-lock.json"):
            (target / name).write_bytes(archive.extractfile(f"package/{name}").read())  # type: ignore[union-attr]


def fetch_packages(target: Path) -> None:
    """The lab's dependencies, unpacked."""
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-compile",
        "--only-binary=:all:",
    ]
    pip += ["--python-version", PYTHON, "--ignore-requires-python", "--target", str(target)]
    _run("Fetching NumPy and the other packages", [*pip, "--platform", PLATFORM, *PACKAGES])
    _run("Fetching MarkupSafe", [*pip, "--platform", "win_amd64", *PYTHON_FILES_ONLY])


def precompile(runtime: Path, folder: Path) -> None:
    """See `precompile.py`. Node.js stands in for the browser."""
    script = """
        process.on("uncaughtException", (error) => process.exit(console.error(error.message) ?? 1))
        globalThis.XMLHttpRequest = class {}
        const python = await (await import(process.argv[1])).loadPyodide({
            env: { PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1" }, // for smaller bytecode
        })
        python.mountNodeFS("/folder", process.argv[2])
        const modules = python.runPython("import sys; ' '.join(sys.modules)")
        python.FS.writeFile("/folder/started_with", modules)
        const [packages] = python.pyimport("site").getsitepackages()
        python.mountNodeFS(packages, `${process.argv[2]}/packages`)
        python.pyimport("iforest_lab.site.precompile").precompile("/folder")
        process.exit()
    """
    arguments = (runtime / "pyodide.mjs").as_uri(), str(folder)
    _run(
        "Drawing the lessons", [_find("node"), "--input-type=module", "--eval", script, *arguments]
    )


def _find(program: str) -> str:
    if not (path := shutil.which(program)):
        raise RefusalError("site.no_npm")
    return path


def _run(step: str, command: list[str]) -> None:
    print(f"{step}…", file=sys.stderr)
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        said = " ".join(result.stderr.strip().splitlines()[-4:])[-400:]
        raise RefusalError("site.failed", step=step, said=said)
