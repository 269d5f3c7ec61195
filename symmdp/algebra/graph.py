"""Reachability and strongly connected components. Importing networkx would double the start-up time."""

from collections.abc import Callable, Hashable, Iterable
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
