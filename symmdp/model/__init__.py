"""Models: the MDP, its policies and grids, and the checks that make one valid."""

from symmdp.model.columns import Columns
from symmdp.model.grid import Grid
from symmdp.model.labels import Action, State
from symmdp.model.mdp import MDP
from symmdp.model.observations import Observations
from symmdp.model.policy import Policy, epsilon_greedy, likeliest
from symmdp.model.table import Outcome, Row

__all__ = [
    "MDP",
    "Action",
    "Columns",
    "Grid",
    "Observations",
    "Outcome",
    "Policy",
    "Row",
    "State",
    "epsilon_greedy",
    "likeliest",
]
