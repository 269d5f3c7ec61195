"""Statements about every MDP: proved with the proof rules, or refuted by a small model."""

from symmdp.checking.general.judge import GeneralJudge
from symmdp.syntax import GENERAL as VOCABULARY

__all__ = ["VOCABULARY", "GeneralJudge"]
