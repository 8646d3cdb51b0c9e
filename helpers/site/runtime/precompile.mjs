// Replaces the modules that every start imports with their bytecode, so that no reader's browser
// has to compile them. Only Pyodide's own Python can write that. Run by fetch.py.
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/runtime", process.argv[2]);
pyodide.runPython(`
import ast, csv, dataclasses, dis, fractions, html, json, traceback  # what helpers imports
import importlib.util, marshal, sys, zipfile

zipfile.ZipFile("/runtime/numpy.zip").extractall("/site-packages")
sys.path.append("/site-packages")
import numpy.ma, numpy.random

imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
HEADER = importlib.util.MAGIC_NUMBER + bytes(12)  # there is no source to check the code against
stdlib = zipfile.__file__.partition("/zipfile/")[0]
for name, root in ("python_stdlib.zip", stdlib), ("numpy.zip", "/site-packages"):
    with zipfile.ZipFile(f"/runtime/{name}") as archive:
        files = [(entry, archive.read(entry)) for entry in archive.infolist()]
    with zipfile.ZipFile(f"/runtime/{name}", "w") as archive:
        for entry, content in files:
            if (path := f"{root}/{entry.filename}") in imported and path.endswith(".py"):
                entry.filename += "c"
                content = HEADER + marshal.dumps(compile(content, path, "exec", dont_inherit=True))
            archive.writestr(entry, content)
`);
