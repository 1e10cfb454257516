"""Has hatchling compile the core into a wheel, or into the clone for an editable install."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools.errors import CCompilerError, ExecError, PlatformError


class CompileCore(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if os.environ.get("FANDE_PLAIN"):
            return
        sys.path.insert(0, self.root)
        from compiling.binaries import compile_core
        from fande.compiled import BINARIES

        self._scratch = tempfile.TemporaryDirectory()
        target = Path(self.root if version == "editable" else self._scratch.name)
        try:
            compile_core(target)
        except (CCompilerError, ExecError, PlatformError) as error:
            self.app.display_warning(f"fande is installed uncompiled, and will be slower: {error}")
            return
        if version != "editable":
            build_data["force_include"][str(target / BINARIES)] = BINARIES
            build_data.update(infer_tag=True, pure_python=False)
