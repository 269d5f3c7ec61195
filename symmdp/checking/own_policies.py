"""Policies that the working itself introduces, such as π1 in a round of policy iteration."""

import re
from collections.abc import Hashable

from symmdp.checking import choices
from symmdp.checking.expansion import name_of
from symmdp.model import MDP
from symmdp.model.quantities import state_of
from symmdp.syntax.term import Quantity, Term, is_a

POLICY = r"(?:π|\\?pi)(?:_?\{?([0-9]{1,3})\}?|([₀-₉]{1,3}))"
AS_A_MARK = re.compile(rf"[\w}}][_^]\{{?{POLICY}")
BY_ITSELF = re.compile(rf"(?<![_^\\])(?<![_^]\{{){POLICY}")
AMENDED = re.compile(rf"{POLICY}\W+(?:is )?(?:the same )?as \W*{POLICY}\W+except")
LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def named(digits: str, lowered: str) -> str:
    return "pi" + (digits or lowered.translate(LOWERED))


class OwnPolicies:
    """π_2 is such a name only if the working has values like V^{π_2}. Otherwise it counts decisions left."""

    def __init__(self, mdp: MDP, text: str) -> None:
        self.mdp, known = mdp, mdp.vocabulary.labels["p"]
        found = (named(*each) for each in BY_ITSELF.findall(text)) if AS_A_MARK.search(text) else ()
        self.tables: dict[str, dict[Hashable, Hashable]] = {
            name: {} for name in found if not known.find(name)
        }
        self.amends = {named(*each[:2]): named(*each[2:]) for each in AMENDED.findall(text)}

    def define(self, statement: Term) -> bool:
        """Takes π1(s) = a as a definition, if π1 has no action in s yet."""
        if not (is_a(statement, "=") and isinstance(x := statement.args[0], Quantity) and x.kind == "pi"):
            return False
        if x.policy not in self.tables or not choices.is_about_choice(statement):
            return False
        table, said = self.tables[x.policy], choices.subjects(statement, self.mdp)
        new = {state_of(self.mdp, y): name_of(a).text for y, a in said.items()}
        if not table.keys().isdisjoint(new):
            return False
        table |= {s: self.mdp.action(s, a) for s, a in new.items()}
        return True

    def model(self) -> MDP:
        """The model with these policies, as far as they are known."""
        tables: dict[str, dict[Hashable, Hashable]] = {}
        for name, table in self.tables.items():
            tables[name] = tables.get(self.amends.get(name, ""), {}) | table
        return self.mdp.replace(policies={**self.mdp.policies, **{k: v for k, v in tables.items() if v}})
