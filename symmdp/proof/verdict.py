"""What the checker says. Rules and certificates return when they are satisfied, and otherwise raise."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from symmdp.errors import InputError

Verdict = Literal["verified", "refuted", "unknown"]


class Refuted(Exception):
    """The step does not follow, or the answer is wrong."""


class Unknown(Exception):
    """Neither confirmed nor refuted within the limits."""


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str = ""  # unless verified: which step fails, and why
    axioms: tuple[str, ...] = ()


class Judged:
    """A mixin for whatever has a `finding`."""

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict  # type: ignore[attr-defined]


def require(holds: bool | None, otherwise: str) -> None:
    """Demand a fact, which may be undecided (None)."""
    if holds is None:
        raise Unknown(f"could not rule out that {otherwise}")
    if not holds:
        raise Refuted(otherwise)


def judge(certificate: Callable[..., object], *args: object) -> Finding:
    """Run a check, and turn its outcome into a finding."""
    try:
        certificate(*args)
    except (Refuted, ZeroDivisionError) as error:
        return Finding("refuted", str(error))
    except (Unknown, InputError) as error:
        return Finding("unknown", str(error))
    return Finding("verified")


def worst(*findings: Finding) -> Finding:
    """The finding on several checks together."""
    return min(
        findings,
        key=lambda f: ("refuted", "unknown", "verified").index(f.verdict),
        default=Finding("verified"),
    )
