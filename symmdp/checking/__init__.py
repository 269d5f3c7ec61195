"""Hand derivations: verdicts, follow-through and named mistakes.

A page is split into rows (`page`), its mathematics is found (`remarks`, `prose`) and read as claims
(`lines`). Each is written out for the model (`expansion`), decided (`truth`), and if false, explained by
rounding (`rounding`), by an earlier line (`following`) or by a common mistake (`diagnosis`).
"""

from symmdp.checking.diagnosis import wrong_answers
from symmdp.checking.mistakes import MISTAKES, wrong_equations
from symmdp.checking.report import Check
from symmdp.checking.verdicts import Judgement, Mistake
from symmdp.checking.working import check

__all__ = [
    "MISTAKES",
    "Check",
    "Judgement",
    "Mistake",
    "check",
    "wrong_answers",
    "wrong_equations",
]
