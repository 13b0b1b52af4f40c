"""Guards whose absence the checks must notice."""

from pathlib import Path

from evaluation.guards import SOURCE, Guard, copy_without
from evaluation.rows import ROWS

_EVALUATED = {row.guard.off: row.guard for row in ROWS}

GUARDS = {
    "owners": _EVALUATED["Anyone's vote counts"],
    "lookup": _EVALUATED["An open call is sent again"],
    "repair": _EVALUATED["Drift is not repaired"],
    "claim": Guard(
        "A call does not wait for its claim",
        "engine/calls.py",
        "turn.memory.barrier += not action.offer.pure",
        "pass",
    ),
    "signature": Guard(
        "A signature covers nothing",
        "governance/seals.py",
        "signer.sign(RECORD, _record(subject, record))",
        'signer.sign(RECORD, b"")',
    ),
}


def copy_lacking(guards: list[Guard], folder: Path) -> Path:
    """Returns the folder to put on PYTHONPATH."""
    copy_without(guards[0], folder)
    for guard in guards[1:]:
        guard.removed()  # raises if the product has changed
        file = folder / SOURCE.name / guard.file
        file.write_text(file.read_text().replace(guard.old, guard.new))
    return folder
