"""Saved answers: the model, each answer as stated, and the derivations, so that all can be checked again."""

from collections.abc import Sequence
from typing import Any

from symmdp.formats.derivations import derivation_data
from symmdp.formats.description import describe
from symmdp.formats.files import VERSION
from symmdp.model import MDP
from symmdp.proof.derivation import Derivation


def answers_data(
    mdp: MDP, answers: list[dict[str, Any]], derivations: Sequence[Derivation]
) -> dict[str, Any]:
    return {
        "version": VERSION,
        "answers": answers,
        "notes": list(mdp.notes),
        "model": describe(mdp),
        "derivations": [derivation_data(each) | _policies_tried(mdp, each) for each in derivations],
    }


def _policies_tried(mdp: MDP, derivation: Derivation) -> dict[str, Any]:
    """The policies that a derivation names, and that the model does not."""
    if derivation.model is None or not (
        tried := [name for name in derivation.model.policies if name not in mdp.policies]
    ):
        return {}
    return {"policies": {name: describe(derivation.model)["policies"][name] for name in tried}}
