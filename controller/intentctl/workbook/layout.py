"""The sheets and their columns. Stored workbooks depend on these: a change to the checked columns
of a table, or to a row's key, needs a new VERSION."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

VERSION = "v1"
FORMAT_PREFIX = "intentctl.dev/workbook/"
MOST_ROWS = 20_000


class Verb(StrEnum):
    RUN = "run"
    PAUSE = "pause"
    RETRY = "retry"
    CANCEL = "cancel"
    REVERIFY = "reverify"
    ARCHIVE = "archive"
    APPROVE = "approve"
    REJECT = "reject"


VOTES = Verb.APPROVE, Verb.REJECT


class Role(Enum):
    SHOWN = auto()
    BINDING = auto()
    """A command on its row is refused unless this cell is as it was exported."""
    INPUT = auto()
    KEY = auto()


class Look(StrEnum):
    LINE = "Line"
    PROSE = "Prose"
    CODE = "Code"
    STATE = "State"
    DATE = "Date"


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    width: int
    look: Look = Look.LINE
    role: Role = Role.SHOWN


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    empty: str
    columns: tuple[Column, ...]
    verbs: tuple[Verb, ...] = ()

    @property
    def code(self) -> str:
        """Names it in its rows' keys, so that a sheet can be renamed."""
        return self.title.lower().replace(" ", "-")

    @property
    def data(self) -> list[Column]:
        return [column for column in self.columns if column.role in (Role.SHOWN, Role.BINDING)]


COMMAND = Column("Command", 13, role=Role.INPUT)
COMMENT = Column("Comment", 24, Look.PROSE, Role.INPUT)
OPTION = Column("Option", 12, role=Role.INPUT)
ANSWERS = Column("Answers", 20, Look.PROSE, Role.INPUT)
KEY = Column("Row key", 12, role=Role.KEY)
CHANGE = Column("Change", 70, Look.CODE, Role.BINDING)
INPUTS = COMMAND, COMMENT, OPTION, ANSWERS

_INTENT = Column("Intent", 24, Look.PROSE, Role.BINDING)
_NAMESPACE = Column("Namespace", 16, Look.PROSE, Role.BINDING)
_RUN = Column("Run", 9)
_TASK = Column("Task", 20, Look.PROSE)
_STATE = Column("State", 21, Look.STATE)

# Command stands between the name and the key, so that a range which is sorted without it parts
# those two, and is noticed.
INTENTS = Table(
    "Intents",
    "There are no Intents.",
    (
        _INTENT,
        COMMAND,
        _NAMESPACE,
        Column("Phase", 21, Look.STATE),
        Column("Summary", 48, Look.PROSE),
        Column("Desired", 11),
        _RUN,
        Column("Progress", 12),
        Column("Risk", 10, Look.STATE),
        Column("Authors", 20, Look.PROSE),
        Column("Author's own words (unchecked)", 44, Look.PROSE),
        Column("Created (UTC)", 21, Look.DATE),
        Column("Changed (UTC)", 21, Look.DATE),
        KEY,
    ),
    tuple(verb for verb in Verb if verb not in VOTES),
)
REVIEWS = Table(
    "Review queue",
    "No decision is waiting.",
    (
        _INTENT,
        COMMAND,
        _NAMESPACE,
        Column("Question", 30, Look.PROSE, Role.BINDING),
        CHANGE,
        Column("Cannot be undone", 26, Look.PROSE, Role.BINDING),
        Column("To consider", 32, Look.PROSE, Role.BINDING),
        COMMENT,
        OPTION,
        ANSWERS,
        Column("Decision", 20, Look.PROSE, Role.BINDING),
        Column("Owners", 22, Look.PROSE),
        Column("Approvals", 20, Look.PROSE),
        Column("Why not yours", 24, Look.PROSE),
        Column("Since (UTC)", 21, Look.DATE),
        Column("Digest", 26, Look.CODE, Role.BINDING),
        KEY,
    ),
    VOTES,
)
FRONTIER = Table(
    "Frontier",
    "Nothing is under way or held up.",
    (
        _INTENT,
        _NAMESPACE,
        _TASK,
        _STATE,
        Column("Waits for", 64, Look.PROSE),
        Column("Holds up", 28, Look.PROSE),
        Column("Found by", 28, Look.PROSE),
        KEY,
    ),
)
TASKS = Table(
    "Task ledger",
    "There are no tasks.",
    (
        _INTENT,
        _NAMESPACE,
        _TASK,
        _STATE,
        Column("Lineage", 48, Look.PROSE),
        Column("Needs", 18, Look.PROSE),
        Column("Outcome", 18, Look.PROSE),
        Column("Capability", 25, Look.PROSE),
        Column("Decisions", 30, Look.PROSE),
        _RUN,
        Column("Retries", 11),
        Column("Note", 40, Look.PROSE),
        KEY,
    ),
)
EVIDENCE = Table(
    "Evidence",
    "There is no evidence yet.",
    (
        _INTENT,
        _NAMESPACE,
        _RUN,
        Column("Kind", 13),
        Column("About", 24, Look.PROSE),
        Column("Result", 23, Look.STATE),
        Column("Detail", 76, Look.PROSE),
        KEY,
    ),
)
ACTUALS = Table(
    "Intent against actual",
    "No Intent names an object.",
    (
        _INTENT,
        _NAMESPACE,
        Column("Object", 38, Look.PROSE),
        _TASK,
        Column("Verdict", 12, Look.STATE),
        Column("Meaning", 30, Look.PROSE),
        Column("Actual (-) and wanted (+)", 56, Look.CODE),
        KEY,
    ),
)
AUDIT = Table(
    "Audit",
    "There is no history.",
    (
        _INTENT,
        _NAMESPACE,
        Column("At (UTC)", 21, Look.DATE),
        Column("Entry", 9),
        _RUN,
        Column("Event", 20),
        Column("Actor", 20, Look.PROSE),
        _TASK,
        Column("Cause", 30, Look.PROSE),
        Column("Intent uid", 40),
        Column("Evidence", 70),
    ),
)
HEALTH = Table(
    "Health",
    "",
    (
        Column("Area", 20),
        Column("Measure", 36),
        Column("Value", 12),
        Column("Note", 56, Look.PROSE),
    ),
)
GUIDE = Table("Guide", "", (Column("Topic", 22, Look.PROSE), Column("Guide", 110, Look.PROSE)))
TABLES = INTENTS, REVIEWS, FRONTIER, TASKS, EVIDENCE, ACTUALS, AUDIT, HEALTH, GUIDE

MEANINGS = {
    Verb.RUN: "Resumes a paused Intent.",
    Verb.PAUSE: "Holds the Intent's next steps and repairs until it is resumed.",
    Verb.RETRY: "Starts a new run. Steps whose results still stand are not repeated.",
    Verb.CANCEL: "Revokes the Intent: it stops, and its latest run is UNDONE as a new, judged"
    " change. What cannot be undone is left.",
    Verb.REVERIFY: "Verifies the Intent's history, and reads its objects again. Changes nothing.",
    Verb.ARCHIVE: "Copies the Intent's Records to the place that --archive-to names. Deletes"
    " nothing.",
    Verb.APPROVE: "Votes for exactly the change in its row.",
    Verb.REJECT: "Votes against the change, which fails the run.",
}
