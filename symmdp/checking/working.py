"""Checking a hand derivation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib import import_module

from symmdp.answers.topics import entries, is_whole, read
from symmdp.checking.claims import Claim, Line
from symmdp.checking.expansion import Expansion, unmarked
from symmdp.checking.judge import Judge, spare_letters, vocabulary_of
from symmdp.checking.lines import read_lines
from symmdp.checking.lists import in_place_of, list_lines, on_list
from symmdp.checking.report import Check, CheckedLine
from symmdp.checking.solving import SolvingJudge
from symmdp.checking.verdicts import Judgement, Undecided, gravest
from symmdp.errors import InputError, LimitError
from symmdp.explain.working import listed
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.progress import tracked
from symmdp.syntax.term import Quantity

MAX_WORKING = 2_000_000  # characters


def check(
    mdp: MDP | None,
    text: str,
    *,
    ask: str | None = None,
    solving: str | None = None,
    hint: bool = False,
) -> Check:
    """Check a hand derivation line by line.

    Parameters
    ----------
    mdp
        The model, or None for statements about every MDP.
    text
        The working, as plain text, Unicode or LaTeX, with any prose.
    ask
        The quantity that the working should arrive at, such as "V(S0)".
    solving
        A condition on the parameters. Each line must then have the same solutions.
    hint
        Say where a line goes wrong and in what way, but show no true value.

    Examples
    --------
    >>> import symmdp as sm
    >>> report = sm.check(sm.load("cyclic"), "V(S2) = 0.7·4 + 0.3(3 + V(S0))\\n= 3.7 + 0.3V(S0)")
    >>> [(line.verdict, line.mistake) for line in report.lines]
    [('wrong', 'dropped-discount'), ('follows', None)]
    """
    if not isinstance(text, str) or not isinstance(mdp, MDP | None):
        raise InputError("check takes a model, or None, and then the working as text")
    if len(text) > MAX_WORKING:
        raise LimitError(f"the working is longer than the limit of {MAX_WORKING:,} characters; split it up")
    if (mdp is None and (ask or solving)) or (ask and solving):
        raise InputError("give either a quantity to arrive at or a condition to solve, and with it a model")
    if mdp is None:
        report = in_general(text)
    else:
        report = solved(mdp, text, solving) if solving else derived(mdp, text, ask)
    if not report.lines:
        raise InputError("there is no mathematics to check: no line has =, ≈ or an inequality")
    return replace(report, lines=tuple(map(as_hint, report.lines))) if hint else report


def checked(lines: Iterable[Line], judge: Callable[[Line], Iterable[Judgement]]) -> tuple[CheckedLine, ...]:
    found = list(lines)
    return tuple(
        CheckedLine(line.number, line.text, line.read, judged(line, judge))
        for line in tracked(found, "Checking", len(found))
    )


def judged(line: Line, judge: Callable[[Line], Iterable[Judgement]]) -> Judgement:
    """One bad line does not stop the others, and a link that is wrong outweighs a later one that is hard."""
    if line.fault:
        return Judgement("unreadable", (sentence(line.fault),))
    found: list[Judgement] = []
    try:
        for judgement in judge(line):
            found.append(judgement)  # noqa: PERF402
    except Undecided as error:
        found.append(Judgement("undecided", (sentence(str(error)),)))
    except InputError as error:
        found.append(Judgement("unreadable", (sentence(error.cause),)))
    return gravest(found)


def sentence(cause: str) -> str:
    first, _, rest = cause.partition(" ")
    opening = (
        first.capitalize()
        if first in ("a", "an", "it", "the", "there", "this", "division", "something")
        else first
    )
    return f"{opening} {rest}".strip() + "." * (not cause.endswith(("?", ".")))


def as_hint(line: CheckedLine) -> CheckedLine:
    """The notes on a correct or an undecided line may quote a true value, so they go too."""
    note = () if line.verdict in ("correct", "undecided") else line.judgement.note
    return replace(line, judgement=Judgement(line.verdict, note, line.judgement.mistake))


def link_by_link(judge: Callable[[Claim, int], Judgement]) -> Callable[[Line], Iterator[Judgement]]:
    return lambda line: (judge(claim, line.number) for claim in line.claims)


def in_general(text: str) -> Check:
    general = import_module("symmdp.checking.general")
    return Check(checked(read_lines(text, general.VOCABULARY), link_by_link(general.GeneralJudge().judge)))


def derived(mdp: MDP, text: str, ask: str | None) -> Check:
    wanted = ask and asked_for(mdp, read(mdp, ask))
    lists, text = list_lines(mdp, text)
    judge = Judge(mdp, text)

    def on_claim(claim: Claim, number: int) -> Judgement:
        listing = lists[number][1] if number in lists else None
        if listing:
            return on_list(judge.work_under(claim.given).setting, listing, claim.link)
        return judge.judge(claim, number)

    read_as = {line.number: line for line in judge.read()}
    read_as |= {n: in_place_of(read_as.get(n, line), line) for n, (line, _) in lists.items()}
    every = sorted(read_as.values(), key=lambda line: line.number)

    def on_line(line: Line) -> Iterator[Judgement]:
        judge.work_under(line.assumed)  # which refuses assumptions that cannot hold
        yield from link_by_link(on_claim)(line)

    lines = checked(every, on_line)
    right = [x for x, verdict in judge.work.found.items() if verdict in ("correct", "rounded")]
    if not wanted:
        shown = [*map(unmarked, right)]
        conclusion = ("The working arrives at ", *listed(shown), ".") if shown else ()
        return Check(lines, None, conclusion, mdp.notation)
    missing = [x for x in wanted if Expansion(mdp)(x) not in right]
    if missing:
        return Check(
            lines,
            False,
            ("The working does not arrive at a right value for ", *listed(missing), "."),
            mdp.notation,
        )
    return Check(lines, True, ("The working arrives at the answer asked for.",), mdp.notation)


def asked_for(mdp: MDP, x: Quantity) -> list[Quantity]:
    """The quantities that an answer must give. A terminal state goes without saying."""
    if isinstance(mdp, LinearQuadratic):
        return mdp.entries(x)
    if is_whole(x) and (x.kind != "pi" or x.args):
        return [x]
    found = entries(mdp, x, "s" if x.kind == "pi" else None).items()
    return [
        each
        for key, each in found
        if key not in mdp.terminal and (x.kind != "pi" or len(mdp.actions(key)) > 1)
    ]


def solved(mdp: MDP, text: str, condition: str) -> Check:
    judge = SolvingJudge(mdp, condition)
    lines = checked(read_lines(text, vocabulary_of(mdp), spare_letters(mdp), conditions=True), judge.on_line)
    ending = ": the working solves it." if judge.solved else ": the working does not arrive at its solutions."
    return Check(lines, judge.solved, ("To solve ", judge.stated, ending), mdp.notation)
