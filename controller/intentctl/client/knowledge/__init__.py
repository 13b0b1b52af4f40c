"""Questions about Intents and all that is linked to them, answered with the caller's rights."""

from intentctl.client.knowledge.boundaries import get_boundary
from intentctl.client.knowledge.diffs import semantic_diff
from intentctl.client.knowledge.evidence import get_evidence
from intentctl.client.knowledge.findings import get_findings
from intentctl.client.knowledge.impacts import impact
from intentctl.client.knowledge.outlines import task_graph
from intentctl.client.knowledge.subgraphs import query_subgraph

__all__ = [
    "get_boundary",
    "get_evidence",
    "get_findings",
    "impact",
    "query_subgraph",
    "semantic_diff",
    "task_graph",
]
