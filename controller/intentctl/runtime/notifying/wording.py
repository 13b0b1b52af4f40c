"""Notices as messages for people, in which what an author wrote stays text."""

import re
from collections import Counter

from intentctl.api.names import owners_in_words
from intentctl.runtime.notifying.notices import Kind, Notice

_LONGEST_BODY = 1700  # with its title, it fits Discord's 2,000
_LISTED = 10

# Several services find mentions and markup in plain text too, and they share no way to escape.
_HARMLESS = str.maketrans(
    {
        "@": "@\N{ZERO WIDTH SPACE}",
        "<": "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}",
        "*": "\N{ASTERISK OPERATOR}",
        "~": "\N{TILDE OPERATOR}",
        "|": "\N{DIVIDES}",
        "`": "'",
    }
)
_LINK = re.compile(
    r"(?<=\])(?=[(\[:])|(?<=:)(?=//)|(?<=www)(?=\.)|(?<=\w\.)(?=[a-z]{2,}\b)", re.IGNORECASE
)
_EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_ORDINARY = re.compile(r"[-\w./ ]*", re.ASCII)

_HEADLINES = {
    Kind.EXPIRING: "decision {decision} is about to time out",
    Kind.OPENED: "decision {decision} waits",
    Kind.FAILED: "run {run} failed",
    Kind.REVOKED: "revoked",
    Kind.SUCCEEDED: "run {run} succeeded",
    Kind.SUPERSEDED: "run {run} was superseded",
}


def inert(text: str) -> str:
    """One line, with no mention, link or markup."""
    line = "".join(c if c.isprintable() else " " for c in text).translate(_HARMLESS)
    line = _EMPHASIS.sub("\N{MODIFIER LETTER LOW MACRON}", line)
    return _LINK.sub("\N{ZERO WIDTH SPACE}", line)


def _headline(notice: Notice) -> str:
    decision = inert(notice.decision["id"]) if notice.decision else ""
    said = _HEADLINES[notice.kind].format(decision=decision, run=notice.run)
    return f"{notice.owner.namespace}/{notice.owner.name}: {said}"


def _command(notice: Notice) -> str:
    """A command has to be exact. Without --decision, it goes through all that are pending."""
    if _ORDINARY.fullmatch(notice.command):
        return notice.command
    return notice.command.partition(" --decision ")[0]


def _fit(lines: list[str]) -> str:
    body = "\n".join(lines)
    return body if len(body) <= _LONGEST_BODY else f"{body[: _LONGEST_BODY - 1]}…"


def message(notice: Notice) -> tuple[str, str]:
    """Its title and body. The command is first, as some services cut a message short."""
    lines = [f"Run: {_command(notice)}"]
    if decision := notice.decision:
        owners = decision["owners"]
        who = " or ".join(owners_in_words(owners.get("users", ()), owners.get("groups", ()))[:4])
        lines.append(f"Question: {inert(decision['question'][:500])}")
        lines.append(f"Needs: {decision['quorum'] - decision['approvals']} of {inert(who[:200])}")
        if "timesOutAt" in decision:
            lines.append(f"Times out: {decision['timesOutAt']}")
    label = "Change" if decision else "Result"
    return _headline(notice), _fit(lines + [f"{label}: {inert(line)}" for line in notice.summary])


def roundup(notices: list[Notice]) -> tuple[str, str]:
    """Many in one message: the most pressing, with namespaces taking turns."""
    kinds, taken = list(Kind), Counter[tuple[Kind, str]]()

    def rank(notice: Notice) -> tuple[int, int]:
        taken[notice.kind, notice.owner.namespace] += 1
        return kinds.index(notice.kind), taken[notice.kind, notice.owner.namespace]

    counts = Counter(notice.kind for notice in notices)
    lines = [", ".join(f"{counts[kind]} {kind}" for kind in kinds if counts[kind])]
    for notice in sorted(notices, key=rank)[:_LISTED]:
        line = f"{_headline(notice)}. Run: {_command(notice)}"
        if sum(map(len, lines)) + len(line) > _LONGEST_BODY - 100:
            break
        lines.append(line)
    if more := len(notices) - len(lines[1:]):
        waiting = any(notice.decision for notice in notices)
        command = "intentctl inbox -A" if waiting else "kubectl get intents -A"
        lines.append(f"And {more} more. Run: {command}")
    return f"{len(notices)} notifications from Intent Controller", "\n".join(lines)
