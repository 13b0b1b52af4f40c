"""Why each capability won or lost a task of the latest run."""

from dataclasses import dataclass

from intentctl.api.plan import Candidate
from intentctl.client.errors import ClientError
from intentctl.client.session import Session


@dataclass(frozen=True, slots=True)
class Explanation:
    task: str
    candidates: tuple[Candidate, ...]
    """The permitted ones first, from the best."""


async def explain(session: Session, name: str) -> list[Explanation]:
    if not (plan := await session.plan(await session.intent(name))):
        raise ClientError(f"Intent {name} has no plan that you can read")
    return [Explanation(task, found) for task, found in sorted(plan[1].candidates.items())]
