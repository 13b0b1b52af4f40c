"""Which Intents this process may run.

A Namespace's label says which shard should serve it, but two shards can see a new label at
different moments. So a shard first writes its claim into its own Lease, then reads the other
Leases, and starts only where no living one claims the same. It gives up a claim only once its last
step there has ended.
"""

from collections.abc import Set
from dataclasses import dataclass, replace

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.runtime.ballots import Key


@dataclass(frozen=True, slots=True)
class Claim:
    listed: frozenset[str] = frozenset()
    all_but: bool = False
    """The default shard lists what it leaves to others, so a new Namespace costs it no write."""

    def covers(self, namespace: str) -> bool:
        return (namespace in self.listed) != self.all_but

    def within(self, other: "Claim") -> "Claim":
        """Both must be of one shard."""
        both = self.listed | other.listed if self.all_but else self.listed & other.listed
        return replace(self, listed=both)


def shard_of(namespace: Json) -> str:
    shard: str = namespace["metadata"].get("labels", {}).get(names.SHARD_LABEL, "")
    return "" if shard == names.DEFAULT_SHARD else shard


class Territory:
    def __init__(self, shard: str, confined: tuple[str, ...]) -> None:
        self.shard, self.confined = shard, confined
        self.shards: dict[str, str] = {}
        """Of each Namespace."""
        self.own: Claim | None = None
        """What the Lease held when the others were read. None unless this process leads."""
        self.others: tuple[Claim, ...] = ()
        self.finishing: Set[Key] = frozenset()
        """Intents whose last steps an outgoing leader is still recording."""

    def wants(self, namespace: str) -> bool:
        """An Intent can be heard of before its Namespace, and is kept until that is known."""
        return self.shards.get(namespace, self.shard) == self.shard

    def contested(self, namespace: str) -> bool:
        return any(claim.covers(namespace) for claim in self.others)

    def grants(self, key: Key) -> bool:
        namespace = key[0]
        mine = self.own is not None and self.own.covers(namespace)
        labelled = self.shards.get(namespace) == self.shard
        return mine and labelled and not self.contested(namespace) and key not in self.finishing

    def claim(self, busy: Set[str]) -> Claim:
        """What to claim next. Whatever that leaves out is given up at once."""
        if self.shard:
            claim = Claim(frozenset(busy | {n for n, s in self.shards.items() if s == self.shard}))
        else:
            claim = Claim(frozenset({n for n, s in self.shards.items() if s} - busy), all_but=True)
        self.own = self.own and self.own.within(claim)
        return claim
