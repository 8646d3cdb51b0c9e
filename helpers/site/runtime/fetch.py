"""Fetches Pyodide, NumPy and CodeMirror for the site: `python -m helpers.site.runtime.fetch`.

npm and pip check each download against the hashes in `package-lock.json` and `numpy.txt`.
"""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

HERE = Path(__file__).parent
INPUTS = (
    "package.json",
    "package-lock.json",
    "numpy.txt",
    "editor.js",
    "precompile.mjs",
    "fetch.py",
)
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
PYODIDE_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
PYODIDE_NOTICE = """Pyodide is under the Mozilla Public License 2.0, and the Python in it under the
PSF License. Their source is at https://github.com/pyodide/pyodide and https://www.python.org.
NumPy's licences are in numpy.zip. Those of the packages in editor.js follow.
"""


def runtime_folder(book: Path) -> Path:
    """Where the runtime is kept. Its name follows its inputs, so browsers may cache it for good."""
    digest = hashlib.sha256(b"".join((HERE / name).read_bytes() for name in INPUTS))
    return book / "_build/runtime" / digest.hexdigest()[:12]


def fetch(book: Path) -> None:
    """Fill `runtime_folder`, unless it is there already or npm is missing."""
    folder, npm = runtime_folder(book), shutil.which("npm")
    if folder.is_dir() or npm is None:
        return
    shutil.rmtree(folder.parent, ignore_errors=True)
    folder.parent.mkdir(parents=True)
    with TemporaryDirectory(dir=folder.parent) as name:
        scratch, fetched = Path(name).resolve(), Path(name, "fetched").resolve()
        fetched.mkdir()
        for file in INPUTS:
            shutil.copy(HERE / file, scratch)
        _fetch_from_npm(npm, scratch, fetched)
        _fetch_numpy(scratch, fetched)
        subprocess.run(["node", "precompile.mjs", fetched], cwd=scratch, check=True)
        fetched.rename(folder)  # last, so that a broken fetch never passes for a whole one


def _fetch_from_npm(npm: str, scratch: Path, target: Path) -> None:
    install = ["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    bundle = ["exec", "--no", "--", "esbuild", "editor.js", "--bundle", "--minify", "--format=esm"]
    for command in (install, [*bundle, "--log-level=error", f"--outdir={target.name}"]):
        subprocess.run([npm, *command], cwd=scratch, check=True)
    modules = scratch / "node_modules"
    for file in PYODIDE_FILES:
        shutil.copy(modules / "pyodide" / file, target)
    paths = [path for path in modules.rglob("LICENSE") if "@types" not in path.parts]
    notices = [PYODIDE_NOTICE, *sorted({path.read_text(encoding="utf-8") for path in paths})]
    (target / "LICENSES.txt").write_text("\n\n".join(notices), encoding="utf-8")


def _fetch_numpy(scratch: Path, target: Path) -> None:
    """NumPy's wheel, less its tests, stubs and headers, which are nearly half of it."""
    download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "-r", "numpy.txt"]
    command = [sys.executable, "-m", "pip", *download, *PYODIDE_PLATFORM]
    subprocess.run(command, cwd=scratch, check=True)
    (path,) = scratch.glob("numpy-*.whl")
    with ZipFile(path) as wheel, ZipFile(target / "numpy.zip", "w", ZIP_DEFLATED) as kept:
        for entry in wheel.infolist():
            file = PurePosixPath(entry.filename)
            is_code = file.suffix in (".py", ".so") and "tests" not in file.parts
            if is_code or "licenses" in file.parts:
                kept.writestr(entry, wheel.read(entry))


if __name__ == "__main__":
    try:
        fetch(Path.cwd())
    except subprocess.CalledProcessError:
        sys.exit(
            "Python for the browser could not be fetched, for the reason above. "
            "`jupyter-book build .` builds the site without it."
        )
