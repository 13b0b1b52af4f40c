"""Switches a guard off, in a scratch copy of the product. The product itself has no such switch."""

import shutil
from pathlib import Path
from typing import NamedTuple

import intentctl

SOURCE = Path(intentctl.__file__).parent


class Guard(NamedTuple):
    off: str
    """What the product does without it."""
    file: str
    old: str
    new: str

    def removed(self) -> str:
        """The file's text without the guard."""
        text = (SOURCE / self.file).read_text()
        if (found := text.count(self.old)) != 1:
            fault = f"{self.file} has {self.old!r} {found} times"
            raise LookupError(f"{fault}; update the guard in evaluation/rows.py")
        return text.replace(self.old, self.new)


def copy_without(guard: Guard, folder: Path) -> Path:
    """Returns the folder to put on PYTHONPATH."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(SOURCE, folder / SOURCE.name)
    (folder / SOURCE.name / guard.file).write_text(guard.removed())
    return folder
