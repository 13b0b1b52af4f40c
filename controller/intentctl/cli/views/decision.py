"""Pending decisions: in short, in an inbox, and in full before a vote."""

from collections import Counter

from intentctl.api.status import PendingDecision
from intentctl.cli.screen import Screen, count
from intentctl.cli.views import diff, tree
from intentctl.client.decisions import Question, Review, owners, set_by, undoing
from intentctl.client.voting import Cast
from intentctl.governance.asks import Shown

_QUOTED = "  │ ", "dim"
_UTTERANCE_LINES = 20


def _quote(screen: Screen, *lines: str) -> None:
    for line in lines:
        screen.say(line, lead=_QUOTED, hang=_QUOTED)


def _question(screen: Screen, asked: PendingDecision) -> None:
    screen.say(("Decision ", "bold"), (asked.id, "bold yellow"), f", set by {set_by(asked)}")
    _quote(screen, asked.question)
    voters = f" ({', '.join(vote.user for vote in asked.votes)})" if asked.votes else ""
    field(screen, "Owners", owners(asked.owners.users, asked.owners.groups))
    field(screen, "Approvals", f"{len(asked.votes)} of {asked.quorum}{voters}")
    for counted in asked.votes:
        if said := " ".join(filter(None, (counted.choice, counted.comment))):
            field(screen, "Said", f"{counted.user}: {said}")
    for label, value in _particulars(asked):
        field(screen, label, value)
    for vote in asked.ignored_votes:
        field(screen, "Ignored", f"{vote.user or vote.approval}: {vote.why}")


def _particulars(asked: PendingDecision) -> list[tuple[str, str]]:
    def described(name: str, description: str | None) -> str:
        return f"{name}: {description}" if description else name

    return [
        *[("Closes", asked.times_out_at or "")] * bool(asked.times_out_at),
        *[("Follows", asked.consequences or "")] * bool(asked.consequences),
        *(("Affects", subject) for subject in asked.affects or ()),
        *(("Caution", caution) for caution in asked.cautions or ()),
        *(
            ("Evidence", f"{described(item.id, item.description)}: {item.source} = {item.value}")
            for item in asked.evidence or ()
        ),
        *(("Option", described(option.id, option.description)) for option in asked.options or ()),
        *(("Asks", f"{prompt.id}: {prompt.question}") for prompt in asked.answers or ()),
    ]


def field(screen: Screen, name: str, value: str) -> None:
    screen.say(value, lead=(f"  {name:<10}", "dim"), hang=" " * 12 + "… ")


def _summary(screen: Screen, asked: PendingDecision) -> None:
    for number, line in enumerate(asked.summary):
        field(screen, "" if number else "Change", line)


def pending(screen: Screen, asked: PendingDecision) -> None:
    _question(screen, asked)
    _summary(screen, asked)
    screen.command(f"{'Digest':<10}{asked.digest}")


def inbox(screen: Screen, questions: list[Question], hidden: int) -> None:
    for question in questions:
        screen.say((f"Intent {question.namespace}/{question.intent}", "bold"))
        pending(screen, question.decision)
        field(screen, "Since", question.decision.since)
        if question.not_yours:
            field(screen, "Not yours", question.not_yours)
        else:
            it = f"{question.intent} -n {question.namespace}"
            screen.command(f"intentctl approve {it} --decision {question.decision.id}")
        screen.say()
    if all(question.not_yours for question in questions):
        screen.say("Nothing waits for your decision.")
    if hidden:
        screen.say((f"Not yours to decide: {count(hidden, 'decision')}. --all says why.", "dim"))


def review(screen: Screen, reviewed: Review) -> None:
    question = reviewed.question
    title = f"Intent {question.namespace}/{question.intent}"
    screen.say((title, "bold"), f", written by {', '.join(question.authors)}")
    _question(screen, question.decision)
    if question.utterance:
        screen.heading("The author's own words, which nothing has checked")
        lines = question.utterance.rstrip("\n").split("\n")
        _quote(screen, *lines[:_UTTERANCE_LINES])
        if more := len(lines[_UTTERANCE_LINES:]):
            screen.say((f"and {count(more, 'more line')} in spec.source", "dim"), lead="  ")
    if reviewed.actions is None:
        screen.heading("Only a summary: you cannot read this Intent's CapabilityPlan")
        _summary(screen, question.decision)
    else:
        screen.heading("The change")
        for shown in reviewed.actions:
            diff.action(screen, shown, f"goal {shown.task}")
        _undo(screen, reviewed.actions)
    screen.say()
    screen.say(("Digest", "bold"))
    screen.command(question.decision.digest)


def _undo(screen: Screen, actions: tuple[Shown, ...]) -> None:
    undone = undoing(actions)
    if undone:
        screen.heading("The undo, if the run fails")
    for undo, targets in undone.items():
        screen.say(f"{tree.few(targets)}: {undo}", lead="  ", hang="      … ")
    if final := [shown for shown in actions if not shown.reversible]:
        screen.heading("Cannot be undone")
        for shown in final:
            screen.say((shown.title, "red"), lead="  ", hang="      … ")


def prompt(reviewed: Review, verb: str) -> str:
    """Repeats the totals, as a long diff has scrolled away by now."""
    verbs = Counter(
        shown.verb if shown.target.resource else "decision" for shown in reviewed.actions or ()
    )
    totals = ", ".join(count(number, name) for name, number in verbs.items())
    return f"{verb} {reviewed.question.decision.id} ({totals})?"


def cast(screen: Screen, vote: Cast) -> None:
    if not vote.counted:
        screen.say((f"Your vote on {vote.decision} is ignored: ", "bold red"), vote.why)
    elif vote.verdict == "Reject":
        screen.say((f"Rejected {vote.decision}. ", "bold"), "Your vote counted, and the run stops.")
    else:
        more = f"; it needs {count(vote.missing, 'more approval')}" if vote.missing else ""
        screen.say((f"Approved {vote.decision}. ", "bold green"), f"Your vote counted{more}.")


def signed(screen: Screen, question: Question, fingerprint: str) -> None:
    screen.say(
        (f"Signed your vote on {question.decision.id} ", "bold green"), f"with {fingerprint}."
    )
    screen.say("It counts once it is applied to the cluster, if an IntentPolicy lists that key.")
