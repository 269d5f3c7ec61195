"""Reachability and strongly connected components. Importing networkx would double the start-up time."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(sources: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> dict[Node, int]:
    """The nodes that the sources reach, themselves included, with their distances, nearest first."""
    distance = dict.fromkeys(sources, 0)
    queue = list(distance)
    for node in queue:
        for successor in successors(node):
            if successor not in distance:
                distance[successor] = distance[node] + 1
                queue.append(successor)
    return distance


def components(nodes: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> list[list[Node]]:
    """Strongly connected components, each after all those that it leads to (the path-based algorithm)."""
    found: list[list[Node]] = []
    place: dict[Node, int] = {}  # on `open_nodes`, or -1 once in a component
    open_nodes: list[Node] = []
    starts: list[int] = []
    path = [(-1, iter(nodes))]
    while path:
        at, remaining = path[-1]
        for node in remaining:
            if node not in place:
                place[node] = len(open_nodes)
                starts.append(place[node])
                open_nodes.append(node)
                path.append((place[node], iter(successors(node))))
                break
            while 0 <= place[node] < starts[-1]:
                starts.pop()
        else:
            path.pop()
            if starts and starts[-1] == at:
                found.append(open_nodes[starts.pop() :])
                del open_nodes[at:]
                place.update(dict.fromkeys(found[-1], -1))
    return found


def end_components(
    choices: Mapping[Node, Mapping[Hashable, Collection[Node]]],
) -> list[dict[Node, list[Hashable]]]:
    """The largest sets of nodes that can be circled for ever, each node with the choices that stay inside.

    Each choice leads to all of its nodes. One that leads nowhere is an ending.
    """
    found, waiting = [], [{node: [a for a in own if own[a]] for node, own in choices.items()}]
    while waiting:
        part = waiting.pop()
        ahead = {i: [j for a in own for j in choices[i][a] if j in part] for i, own in part.items()}
        for block in map(dict.fromkeys, components(part, ahead.__getitem__)):
            inner = {i: [a for a in part[i] if all(j in block for j in choices[i][a])] for i in block}
            if all(inner[i] and inner[i] == part[i] for i in block):
                found.append(inner)
            elif kept := {i: own for i, own in inner.items() if own}:
                waiting.append(kept)
    return found
