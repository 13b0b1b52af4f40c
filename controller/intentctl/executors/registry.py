"""Which executor brings about which outcome."""

from intentctl.api import outcomes
from intentctl.engine import work
from intentctl.executors.applied import Applied
from intentctl.executors.computed import Computed
from intentctl.executors.deleted import Deleted
from intentctl.executors.observed import Observed
from intentctl.executors.patched import Patched
from intentctl.executors.protocol import Executor
from intentctl.executors.pruned import Pruned
from intentctl.executors.restored import Restored
from intentctl.executors.verified import Verified

EXECUTORS: dict[str, Executor] = {
    outcomes.APPLIED: Applied(),
    outcomes.PATCHED: Patched(),
    outcomes.DELETED: Deleted(),
    outcomes.EVICTED: Deleted("evict"),
    outcomes.OBSERVED: Observed(),
    outcomes.COMPUTED: Computed(),
    outcomes.VERIFIED: Verified(),
    work.PRUNED: Pruned(),
    work.RESTORED: Restored(),
}
