"""Ship the workflow inside the wheel, as phistar/bundle."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleWorkflow(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a copy would go stale beside the checkout
            return
        root = Path(self.root)
        folders = [root / name for name in ("config", "envs", "profiles", "workflow")]
        scripts = [
            path
            for path in root.glob("scripts/*/*.py")
            if not path.with_name("__init__.py").exists()
        ]
        for path in (*folders, *scripts):
            build_data["force_include"][str(path)] = f"phistar/bundle/{path.relative_to(root)}"
