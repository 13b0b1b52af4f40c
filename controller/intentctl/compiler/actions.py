"""Actions: what will really be sent, one object at a time, and what is needed to undo it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, get_args
from urllib.parse import quote

from intentctl.api.base import Json, RiskLevel
from intentctl.compiler.fields import difference
from intentctl.compiler.hashing import digest
from intentctl.compiler.manifests import content, group_of, held, wave
from intentctl.compiler.offers import Offer
from intentctl.compiler.ownership import entries

Verb = Literal["get", "create", "update", "delete", "call", "run"]
Method = Literal["read", "apply", "force", "patch", "post", "delete", "evict", "decide", "call"]

CAPABILITY_PREFIX = "builtin/"

RISKS: tuple[RiskLevel, ...] = get_args(RiskLevel)


class Target(NamedTuple):
    """An object's address. With no name, it stands for its whole collection."""

    api_version: str
    kind: str
    resource: str
    namespace: str
    name: str

    @classmethod
    def of_call(cls, offer: Offer) -> "Target":
        return cls("", "", "", "", offer.name)

    @property
    def group(self) -> str:
        return group_of(self.api_version)

    @property
    def is_secret(self) -> bool:
        return (self.api_version, self.kind) == ("v1", "Secret")

    @property
    def key(self) -> str:
        """The same for every version of one object."""
        return f"{self.group}/{self.kind}/{self.namespace}/{self.name}"

    @property
    def collection(self) -> str:
        root = "apis" if "/" in self.api_version else "api"
        scope = f"/namespaces/{self.namespace}" if self.namespace else ""
        return f"/{root}/{self.api_version}{scope}/{self.resource}"

    @property
    def path(self) -> str:
        return f"{self.collection}/{quote(self.name, safe='')}"

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}{'/' if self.namespace else ''}{self.name}".strip()


class Need(NamedTuple):
    """One RBAC verb on one object."""

    verb: str
    group: str
    resource: str
    namespace: str
    name: str


@dataclass(frozen=True, slots=True)
class Undo:
    """What is stored before a write, so that it can be taken back."""

    action: str
    verb: Verb
    target: Target
    reversible: bool
    uid: str = ""
    before: Json = field(default_factory=dict)
    """The changed fields as they were; all of a deleted object."""
    after: Json = field(default_factory=dict)
    owners_before: list[Json] = field(default_factory=list)
    owners_after: list[Json] = field(default_factory=list)

    def compensation(self, goal: str, resent: int = 0) -> "Action":
        """The call that takes back a call."""
        inputs = {"invocationId": self.before["invocation"], "inputs": self.before["inputs"]}
        offer = Offer.from_json(self.before["offer"]).undoing()
        return call_of(goal, offer, inputs | {"outputs": self.after}, resent=resent)


@dataclass(frozen=True, slots=True)
class Action:
    goal: str
    capability: str
    verb: Verb
    method: Method
    target: Target
    request: Json = field(default_factory=dict)
    """What is asked for, resolved. Never a dry run's result."""
    present: Any = None
    """The present state of the fields that the request changes."""
    old: Json | None = field(default_factory=dict)
    """The object as read, whose uid and version the write is conditional on; None if unknown."""
    new: Json | None = None
    """The dry run's result; None until something needs it."""
    patch: Json = field(default_factory=dict)
    """For the method `patch`: the merge patch that brings `request` about on `old`."""
    expected: Undo | None = None
    """The undo of the same action on an earlier version, which saves a busy object a dry run."""
    restores: Undo | None = None
    """The write that this action takes back."""
    reversible: bool = True
    as_written: bool = False
    """No dry run can work yet, so `new` is the manifest; it is judged again before dispatch."""
    offer: Offer | None = None
    """For a call: the capability as it was judged."""
    rights: tuple[Need, ...] = ()
    """For a call: what the service account must be allowed."""
    decisions: tuple[str, ...] = ()
    """The decisions that reserve it."""
    claims: tuple[Json, ...] = ()
    """The verified claims that it promotes."""
    id: str = ""

    def __post_init__(self) -> None:
        if not self.id:
            what = self.goal, self.capability, self.verb, self.method, list(self.target)
            identity = digest([what, self.request, self.uid, self.present, self.reversible])
            object.__setattr__(self, "id", identity)

    @property
    def uid(self) -> str:
        return str(self.old["metadata"]["uid"]) if self.old and self.verb != "get" else ""

    @property
    def wave(self) -> int:
        """The lowest is sent first: what others need is made first, and deleted last."""
        return wave(self.target.kind) if self.verb != "delete" else 10 - wave(self.target.kind)

    @property
    def conditional(self) -> bool:
        """Whether the write fails if anything that was read for it has changed. The version of a
        Namespace or a CRD says nothing of what is in it."""
        empties = self.verb == "delete" and wave(self.target.kind) == 0
        return not (self.as_written or self.verb == "get" or empties)

    @property
    def risk(self) -> RiskLevel:
        if not self.reversible:
            return "High"
        if self.offer:
            least: RiskLevel = "None" if self.offer.pure else "Medium"
            return max(least, self.offer.spec.risk, key=RISKS.index)
        return "None" if self.verb == "get" else "Low" if self.verb == "create" else "Medium"

    @property
    def effects(self) -> list[str]:
        if self.offer:
            return self.offer.spec.effects
        return [] if self.verb == "get" else [f"{self.target.resource}:{self.verb}"]

    @property
    def subresource(self) -> str:
        return "eviction" if self.method == "evict" else ""

    def __str__(self) -> str:
        if self.method == "decide":
            return f"{self.target.kind} {self.target.name}"
        return f"{'evict' if self.method == 'evict' else self.verb} {self.target}"

    def undo(self, result: Json | None = None) -> Undo:
        """How to take it back, from the dry run's result or, once there is one, the real result."""
        uid = result["metadata"]["uid"] if result else self.uid
        undo = Undo(self.id, self.verb, self.target, self.reversible, uid)
        old, new = self.old or {}, result or self.new or {}
        if not self.reversible or self.verb == "create":
            return undo
        if self.expected and not new:
            return self.expected
        if self.verb == "delete":
            return replace(undo, before=content(old), owners_before=entries(old))
        before, after = difference(content(old), content(new))
        owners = entries(old), entries(new)
        return Undo(self.id, self.verb, self.target, True, self.uid, before, after, *owners)

    def needs(self, *, undone: bool) -> list[Need]:
        """The rights that it takes to send this action and, if `undone`, to undo it."""
        if self.offer:
            return list(self.rights)
        _, _, resource, namespace, name = target = self.target
        verbs = _VERBS.get((self.method, self.verb)) or _VERBS[self.method, None]
        if undone and self.reversible:
            verbs += _UNDO_VERBS[self.verb]
        # Only an apply names the object that it creates; RBAC sees no name in a POST.
        nameless = () if self.method in ("apply", "force") else ("create",)
        needs = [
            Need(verb, target.group, resource, namespace, "" if verb in nameless else name)
            for verb in verbs
        ]
        if self.method == "evict":
            needs.append(Need("create", "", "pods/eviction", namespace, name))
        return needs


_VERBS: dict[tuple[Method, Verb | None], tuple[str, ...]] = {
    ("read", None): ("get",),
    ("decide", None): (),
    ("apply", "create"): ("get", "patch", "create"),
    ("apply", None): ("get", "patch"),
    ("force", "create"): ("get", "patch", "create"),
    ("force", None): ("get", "patch"),
    ("patch", None): ("get", "patch"),
    ("post", None): ("get", "create"),
    ("delete", None): ("get", "delete"),
    ("evict", None): ("get",),
}
# A deleted object is created again, and then its fields go back to their owners.
_UNDO_VERBS = {"get": (), "create": ("delete",), "update": (), "delete": ("create", "patch")}


def call_of(
    goal: str, offer: Offer, inputs: Json | None, *, irreversible: bool = False, resent: int = 0
) -> Action:
    """`inputs` is None while they are not known. Rules see them as `action.object`."""
    return Action(
        goal,
        offer.name,
        "call",
        "call",
        Target.of_call(offer),
        request={"offer": offer.hash, "inputs": inputs, "resent": resent},
        old=None if inputs is None else {},
        new=inputs,
        reversible=offer.reversible and not irreversible,
        offer=offer,
    )


def output(live: Json) -> Json:
    """An object as later goals and success conditions see it."""
    return live | {"metadata": {k: v for k, v in live["metadata"].items() if k != "managedFields"}}


@dataclass(frozen=True, slots=True)
class Preview:
    """What one task would do to the world as it was last read."""

    actions: tuple[Action, ...] = ()
    targets: tuple[Target, ...] = ()
    """Every object of the task, with an action or not, in the order of its outputs."""
    seen: dict[str, Json] = field(default_factory=dict)
    """The objects that need no write, by key."""
    values: Json | None = None
    """Its outputs, if they are not its objects."""
    left: tuple[str, ...] = ()
    """What it will leave in place, and why."""
    inputs: str = ""
    """The hash of the resolved inputs."""
    provisional: bool = False
    """The actions are a forecast, good for refusing a plan but not for a vote or a dispatch."""
    selected: Target | None = None
    """The collection from which a selector chose the targets."""
    prune: bool = False
    """Whether the targets are deleted once they leave the spec."""
    way: int = 0
    """Which of the task's alternatives this is."""
    applies: bool | None = True
    """Whether the task's conditions hold; None while that is not known."""

    def outputs(self, objects: dict[str, Json]) -> Json:
        listed = [output(objects[t.key]) for t in self.targets if t.key in objects]
        return {"objects": listed} if self.values is None else self.values

    @property
    def remains(self) -> tuple[str, ...]:
        """What an undo has left, once its actions are sent and their answers are in `seen`."""
        answers = ((t, self.seen[t.key]) for t in self.targets if t.key in self.seen)
        return (
            *self.left,
            *(f"{target}: {why}" for target, live in answers if (why := held(live))),
        )

    @property
    def conditional(self) -> bool:
        """Whether the writes alone will prove that the world is still as it was read."""
        return (
            self.applies is True
            and not (self.provisional or self.selected or self.left)
            and 0 < len(self.actions) == len(self.targets)
            and all(action.conditional for action in self.actions)
        )
