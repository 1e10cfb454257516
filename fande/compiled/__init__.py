"""Chooses between the compiled core and its plain source, which play alike.

The binaries lie in a folder of their own, with a checksum of each source file that went into them. They are used only
while every one of those files is unchanged, so an edit always takes effect.
"""

# ruff: noqa: PTH

import os
import sys
import zlib
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
BINARIES = "fande/compiled/binaries"
SUFFIX = EXTENSION_SUFFIXES[0]
CHECKSUMS = f"{BINARIES}/checksums{SUFFIX}.txt"


def _read(path: str) -> bytes:
    """The bytes of a file of the package, or none if there is no such file."""
    try:
        with open(os.path.join(ROOT, path), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def checksums(paths: list[str]) -> bytes:
    return "".join(f"{path} {zlib.crc32(_read(path))}\n" for path in paths).encode()


@cache
def why_plain() -> str:
    """Why the compiled core is not in use, or nothing if it is."""
    if os.environ.get("FANDE_PLAIN"):
        return "FANDE_PLAIN is set"
    built_from = _read(CHECKSUMS)
    if not built_from:
        return "it was installed without a C compiler and Python's headers"
    return (
        ""
        if checksums(built_from.decode().split()[::2]) == built_from
        else "its source has changed since it was compiled"
    )


class _Finder:
    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        if not name.startswith("fande."):
            return None
        binary = os.path.join(ROOT, BINARIES, *name.split(".")) + SUFFIX
        if not os.path.exists(binary) or why_plain():
            return None
        spec = ModuleSpec(name, ExtensionFileLoader(name, binary), origin=binary)
        spec.has_location = True
        return spec


def prefer_binaries() -> None:
    sys.meta_path.insert(0, _Finder)
