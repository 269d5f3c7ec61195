"""An analysis as a list of entries, with which a student's own list can be compared.

====================  =====================================================
kind, markov          one name, such as POMDP or yes
classes, closed       a set of states for each class, or each closed class
distribution          (return, probability)
trajectories          (path, probability), where a path is a tuple
vectors               a tuple of the values of the states that are not terminal
====================  =====================================================
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

from symmdp.answers.extensions.kinds import NAMES
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import names
from symmdp.proof.verdict import Finding, worst
from symmdp.render.model import number
from symmdp.syntax.term import Name, Term, apply

Topic = Literal["kind", "markov", "classes", "closed", "distribution", "trajectories", "vectors"]
CHOICES = {"kind": tuple(NAMES.values()), "markov": ("yes", "no")}
OPTIONS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(CHOICES, ()),
    **dict.fromkeys(["classes", "closed"], ("policy",)),
    **dict.fromkeys(["distribution", "trajectories"], ("policy", "horizon", "start")),
    "vectors": ("horizon",),
}
ANALYSES = {  # the module and the function of each, which are imported only when they are needed
    "kind": ("kinds", "kind"),
    "markov": ("markov", "markov_test"),
    "classes": ("classes", "classes"),
    "distribution": ("trajectories", "distribution"),
    "trajectories": ("trajectories", "trajectories"),
    "vectors": ("pomdp", "alpha_vectors"),
}


def analysis(topic: str) -> Callable[..., Any]:
    module, name = ANALYSES[topic]
    return getattr(import_module(f"symmdp.answers.extensions.{module}"), name)


class Varies(InputError):
    """The list is not the same throughout the range of the parameters."""


@dataclass(frozen=True)
class Listing:
    topic: Topic
    policy: str | None = None
    horizon: int | None = None
    start: Hashable = None

    def __post_init__(self) -> None:
        for option in ("policy", "horizon", "start"):
            if getattr(self, option) is not None and option not in OPTIONS[self.topic]:
                raise InputError(f"a {option} does not apply to {self.topic}")

    def result(self, mdp: MDP) -> Any:
        if self not in mdp.cache:
            run = analysis("classes" if self.topic == "closed" else self.topic)
            mdp.cache[self] = run(mdp, **{option: getattr(self, option) for option in OPTIONS[self.topic]})
        return mdp.cache[self]

    def finding(self, mdp: MDP) -> Finding:
        """A kind is read off the model, so there is nothing to confirm."""
        return worst() if self.topic == "kind" else self.result(mdp).finding

    def entries(self, mdp: MDP) -> list[Term]:
        found = self.result(mdp)
        match self.topic:
            case "kind":
                return [Name(found.name)]
            case "markov":
                return [Name("yes" if found else "no")]
            case "distribution":
                return [apply("tuple", number(mdp, g), number(mdp, p)) for p, g in found.weighted()]
            case "trajectories":
                paths = ((apply("tuple", *found.path(each)), each.probability) for each in found.found)
                return [apply("tuple", path, number(mdp, p)) for path, p in paths]
            case "vectors":
                ongoing = len(mdp.states) - len(mdp.terminal)
                vectors = (plan.vector[:ongoing] for plan in found.planner.stages[-1])
                return [apply("tuple", *(number(mdp, x) for x in vector)) for vector in vectors]
        if len(found.cases) > 1:
            raise Varies("the classes depend on the parameters; fix them, or narrow their range")
        return [apply("set", *names(mdp, *c.states)) for c in found if c.closed or self.topic == "classes"]
