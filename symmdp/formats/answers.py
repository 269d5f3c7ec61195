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
        "derivations": [*map(derivation_data, derivations)],
    }
