"""Paths as a .blend file stores them.

One that starts with // is relative to the file. `pathlib` on Windows would read it as a network share, so such text
never goes to `Path` except through this module.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import bpy

_RELATIVE = "//"


@dataclass(frozen=True)
class BlendPath:
    """The text may have either kind of slash, since the file may come from another system."""

    text: str

    @staticmethod
    def relative(*parts: str) -> "BlendPath":
        return BlendPath(_RELATIVE + "/".join(parts))

    @staticmethod
    def leading_to(target: Path, folder: Path) -> "BlendPath":
        """Return the way to `target` from a .blend file in `folder`. From another drive, it is absolute."""
        try:
            return BlendPath.relative(*Path(os.path.relpath(target, folder)).parts)
        except ValueError:
            return BlendPath(str(target))

    @property
    def is_relative(self) -> bool:
        return self.text.startswith(_RELATIVE)

    @property
    def parts(self) -> list[str]:
        """The names of its folders and its file."""
        return [part for part in re.split(r"[\\/]", self.text) if part]

    def seen_from(self, folder: Path) -> Path:
        """Return where it leads for a .blend file in this folder."""
        return Path(os.path.normpath(folder.joinpath(*self.parts))) if self.is_relative else Path(self.text)

    def on_disk(self, library: bpy.types.Library | None = None) -> Path:
        """Return where it leads for the open file, or for a library that the open file links from."""
        blend_file = BlendPath(library.filepath).on_disk() if library else Path(bpy.data.filepath)
        return self.seen_from(blend_file.parent)
