"""Makes the compiled core. Run it as `python -m compiling.binaries` to compile a clone in place."""

import ast
import contextlib
import os
import re
import shutil
import tempfile
import tomllib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mypyc.build import mypycify
from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext

from compiling.expanding import Expanded, expand
from fande import compiled
from fande.compiled import CHECKSUMS, SUFFIX, checksums

ROOT, BINARIES = Path(compiled.ROOT), Path(compiled.BINARIES)

#: A newer compiler's new warning is no reason to go plain, and floats must round as they do in Python.
_FLAGS = ["-Wno-error", "-ffp-contract=off", "-fno-plt"]
#: The place in the source that a traceback names.
_PLACE = re.compile(r'(CPy_(?:AddTraceback|TypeErrorTraceback|AttributeError)\("([^"]+)",(?: "[^"]*",)+ )(\d+)')
#: A function's C name, and the signature that mypyc gives as its whole docstring.
_SIGNATURE = re.compile(r'CPyPy_(\w+),\s+[A-Z_| ]+, PyDoc_STR\("[^\n]*?--\\n\\n"')


def core() -> list[str]:
    """The source files that are compiled."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["fande"]
    listed, plain = ({path for glob in settings[key] for path in ROOT.glob(glob)} for key in ("compiled", "plain"))
    return sorted(path.relative_to(ROOT).as_posix() for path in listed - plain if path.name != "__init__.py")


def compile_core(target: Path) -> None:
    """Put the binaries under a folder. Raises `CCompilerError` or `PlatformError` if there is no working C compiler."""
    paths = core()
    # Constants and signatures of the plain files beside the core are built into it too.
    folders = sorted({(ROOT / path).parent for path in paths})
    read = sorted(file.relative_to(ROOT).as_posix() for folder in folders for file in folder.glob("*.py"))
    built_from = checksums(read)
    if (target / CHECKSUMS).exists() and (target / CHECKSUMS).read_bytes() == built_from:
        return
    _check_compiler()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        command = _built(_extensions(paths))
        (target / CHECKSUMS).unlink(missing_ok=True)
        for old in (target / BINARIES).rglob(f"*{SUFFIX}"):
            old.unlink()
        for extension in command.extensions:
            name = Path(extension.name.replace(".", "/") + SUFFIX)
            kept = target / (name if name.is_relative_to(BINARIES) else BINARIES / name)
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(command.get_ext_fullpath(extension.name), kept)
    (target / CHECKSUMS).write_bytes(built_from)


def _check_compiler() -> None:
    """Fail at once, rather than after the time that mypyc takes."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("trial.c").write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_trial(void) { return NULL; }\n")
        _built([Extension("trial", ["trial.c"])])


def _extensions(paths: list[str]) -> list[Any]:
    """Translate a copy of the source into C, in the working folder."""
    shutil.copytree(ROOT / "fande", "fande", ignore=shutil.ignore_patterns(BINARIES.name, "__pycache__"))
    Path("fande/__init__.py").write_text("")  # it would have mypy read the whole program
    expanded = expand({path: Path(path).read_text("utf-8") for path in paths})
    for path, module in expanded.items():
        Path(path).write_text(module.text, "utf-8")
    extensions = mypycify(
        ["--ignore-missing-imports", "--follow-imports=silent", *paths],
        opt_level="2",
        debug_level="0",
        multi_file=True,
        group_name=".".join((*BINARIES.parts, "core")),
    )
    docstrings = _docstrings(paths)
    for file in Path("build").rglob("*.c"):
        file.write_text(_restored(file.read_text("utf-8"), expanded, docstrings), "utf-8")
    for extension in extensions:
        extension.include_dirs.append(str("build" / BINARIES))
        extension.extra_compile_args += _FLAGS if os.name == "posix" else []
    return extensions


def _built(extensions: list[Extension]) -> build_ext:
    command = _ParallelBuild(Distribution({"ext_modules": extensions}))
    command.ensure_finalized()
    command.run()
    return command


def _restored(code: str, expanded: Mapping[str, Expanded], docstrings: Mapping[str, str]) -> str:
    """Put the source's own line numbers and docstrings into the C."""

    def line(match: re.Match[str]) -> str:
        return match[1] + str(expanded[Path(match[2]).as_posix()].original_lines[int(match[3]) - 1])

    def docstring(match: re.Match[str]) -> str:
        name = next((name for name in docstrings if f"___{match[1]}".endswith(f"___{name}")), None)
        return match[0] + ("".join(f'"\\{byte:o}"' for byte in docstrings[name].encode()) if name else "")

    return _SIGNATURE.sub(docstring, _PLACE.sub(line, code))


def _docstrings(paths: list[str]) -> dict[str, str]:
    """The docstrings of functions and methods, by the end of the name that each has in C."""
    found = {}
    for path in paths:
        for outer in ast.parse((ROOT / path).read_text("utf-8")).body:
            for node in outer.body if isinstance(outer, ast.ClassDef) else [outer]:
                if isinstance(node, ast.FunctionDef) and (docstring := ast.get_docstring(node)):
                    within = [outer.name] if isinstance(outer, ast.ClassDef) else []
                    found["___".join([Path(path).stem, *within, node.name])] = docstring
    return found


class _ParallelBuild(build_ext):
    """setuptools compiles one extension's files in turn, and the core is one extension."""

    def build_extensions(self) -> None:
        compile_in_turn = self.compiler.compile

        def compile_at_once(sources: list[str], **options: Any) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return [*pool.map(lambda source: compile_in_turn([source], **options)[0], sources)]

        self.compiler.compile = compile_at_once
        self.parallel = True
        super().build_extensions()


if __name__ == "__main__":
    compile_core(ROOT)
