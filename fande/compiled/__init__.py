"""Chooses between the compiled core and its plain source, which play alike.

The binaries lie in a folder of their own, with a checksum of each source file that went into them. They are used only
while every one of those files is unchanged, so an edit always takes effect.
"""

from __future__ import annotations

import os
import sys
import zlib
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
BINARIES = Path("fande", "compiled", "binaries")
SUFFIX = EXTENSION_SUFFIXES[0]
CHECKSUMS = BINARIES / f"checksums{SUFFIX}.txt"


def checksums(root: Path, paths: list[str]) -> str:
    return "".join(f"{path} {zlib.crc32((root / path).read_bytes())}\n" for path in paths)


@cache
def why_plain() -> str:
    """Why the compiled core is not in use, or nothing if it is."""
    if os.environ.get("FANDE_PLAIN"):
        return "FANDE_PLAIN is set"
    if not (ROOT / CHECKSUMS).exists():
        return "it was not compiled for this Python, which takes a C compiler"
    built_from = (ROOT / CHECKSUMS).read_text()
    paths = built_from.split()[::2]
    if not all((ROOT / path).exists() for path in paths) or checksums(ROOT, paths) != built_from:
        return "its source has changed since it was compiled"
    return ""


class _Finder:
    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        if not name.startswith("fande."):
            return None
        binary = ROOT / BINARIES / f"{name.replace('.', '/')}{SUFFIX}"
        if not binary.exists() or why_plain():
            return None
        spec = ModuleSpec(name, ExtensionFileLoader(name, str(binary)), origin=str(binary))
        spec.has_location = True
        return spec


def prefer_binaries() -> None:
    sys.meta_path.insert(0, _Finder)
