"""The part of the graph around one node."""

from intentctl.client.knowledge import nodes
from intentctl.client.knowledge.answers import Answer, Gaps, query, within
from intentctl.client.knowledge.dossiers import dossier, history_of, objects_of
from intentctl.client.knowledge.graphs import Graph
from intentctl.client.knowledge.guards import policies_over, policy_guards
from intentctl.client.knowledge.nodes import KINDS, SHARED, Edge, Kind, Node, NodeId
from intentctl.client.knowledge.users import users_of
from intentctl.client.scanning import scan
from intentctl.client.session import Session

MAX_DEPTH = 6
_EDGES_A_NODE = 4
_FROM_HISTORY = {"run", "record", "vote", "decision"}


class Subgraph(Answer):
    root: str
    nodes: list[Node]
    """The nearest first."""
    edges: list[Edge]


@query
async def query_subgraph(
    session: Session, node: str, depth: int = 2, kinds: list[Kind] | None = None, limit: int = 100
) -> Subgraph:
    """Explore how things are linked: the nodes within `depth` edges of `node`, with their states.

    `node` is an Intent's name, or an id such as goal:INTENT/ID, task:INTENT/ID,
    decision:INTENT/ID, run:INTENT/1, object:Deployment.apps/NAMESPACE/NAME, capability:NAME or
    recipe:NAMESPACE/NAME. `kinds` keeps only nodes of those kinds. Around an object, Capability or
    Recipe it gives the Intents that use it; otherwise it stays within the node's Intent. The ids
    in the answer work in the other queries.
    """
    root, gaps = nodes.parse(node), Gaps(limit)
    within("depth", depth, 0, MAX_DEPTH)
    wanted = set(map(nodes.checked_kind, kinds or KINDS))
    if root.kind in SHARED:
        graph = await _shared(session, root, gaps)
    else:
        graph = await _own(session, root, wanted | {root.kind}, gaps)
    if root not in graph.nodes:
        raise nodes.absent(root, [str(n) for n in graph.nodes if n.kind == root.kind], gaps.unread)
    near = (n for n in _nearest(graph, root, depth) if n == root or n.kind in wanted)
    shown = {one: graph.nodes[one] for one in gaps.first("nodes", near)}
    edges = [edge for edge in graph.edges if edge[0] in shown and edge[2] in shown]
    return gaps.close(
        Subgraph(
            root=str(root),
            nodes=[
                Node(id=str(one), kind=one.kind, label=label, state=state)
                for one, (label, state) in shown.items()
            ],
            edges=[
                Edge(source=str(source), relation=relation, target=str(target))
                for source, relation, target in gaps.first("edges", edges, _EDGES_A_NODE)
            ],
        )
    )


def _nearest(graph: Graph, root: NodeId, depth: int) -> list[NodeId]:
    found, rim = {root: None}, [root]
    for _ in range(depth):
        rim = list({n: None for one in rim for n in graph.around[one] if n not in found})
        found |= dict.fromkeys(rim)
    return list(found)


async def _own(session: Session, root: NodeId, wanted: set[Kind], gaps: Gaps) -> Graph:
    graph, about = Graph(), await dossier(session, root.intent, gaps)
    objects = await objects_of(session, about)
    graph.add_plan(about, objects)
    if "policy" in wanted:
        namespaces = {identity[2] for some in objects.values() for identity in some}
        for guard in policy_guards(await policies_over(session, namespaces, gaps)):
            graph.add_guard(guard, about.id("intent"))
    if wanted & _FROM_HISTORY:
        with gaps.reading(f"the runs, Records and past votes of Intent {about.name}"):
            if history := await history_of(session, about.name, about.intent):
                graph.add_history(history)
    return graph


async def _shared(session: Session, root: NodeId, gaps: Gaps) -> Graph:
    graph = Graph()
    if root.kind == "policy":
        for name, rules in (await policies_over(session, set(), gaps)).items():
            policy = graph.add(
                nodes.node_id("policy", name), state="Broken" if rules.broken else None
            )
            for guard in policy_guards({name: rules}):
                graph.link(policy, "has", graph.add(nodes.parse(guard.node), guard.says))
        if root in graph.nodes:
            await scan(
                session, "intents", lambda i: graph.link(root, "guards", graph.add_intent(i))
            )
        return graph
    graph.add(root)
    for user in (await users_of(session, [root], gaps))[root]:
        graph.link(graph.add_intent(user.intent), user.relation, root)
    return graph
