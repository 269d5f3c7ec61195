"""The equations on which some quantities depend, and the choice of a way to solve them."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from symmdp.algebra import components, reachable
from symmdp.errors import InputError, LimitError
from symmdp.explain.certified import certified
from symmdp.explain.elimination import Graph, eliminate, is_cycle
from symmdp.explain.equations import defined, right_side
from symmdp.explain.linear import Linear, unknowns
from symmdp.explain.matrices import LARGEST_MATRIX, Transitions, fits, invert, table, write_matrices
from symmdp.explain.outright import state_solution
from symmdp.explain.working import ON_REQUEST, Working, length
from symmdp.model import MDP
from symmdp.model.quantities import state_of
from symmdp.syntax import to_text
from symmdp.syntax.term import ZERO, Num, Quantity, Term, Words, subterms

MAX_EQUATIONS = 60  # of states that are not terminal, in one worked solution
BY_HAND = 2_500  # characters of elimination, beyond which a teacher turns to the matrix
WIDEST_BY_HAND = 150  # characters in any one line of it
FINEST_BY_HAND = 100_000  # the denominator of any fraction in it

Forms = dict[Quantity, Linear]


def is_state_value(x: Quantity) -> bool:
    """Whether x is one of the unknowns of a policy's equations, rather than read from them."""
    return (x.kind, len(x.args)) in (("V", 1), ("occupancy", 2))


def forms_behind(mdp: MDP, quantities: Iterable[Quantity]) -> Forms:
    """The equations of the quantities, and of all that they depend on."""
    forms: Forms = {}
    states = set()

    def used(x: Quantity) -> Iterable[Quantity]:
        if is_state_value(x) and state_of(mdp, x) not in mdp.terminal:
            states.add(x.args[0])
        if len(states) > MAX_EQUATIONS:
            raise LimitError(f"it is past the limit of {MAX_EQUATIONS} equations")
        forms[x] = Linear.of(right_side(mdp, x))
        return needs(mdp, x, forms[x])

    reachable(quantities, used)
    return forms


def needs(mdp: MDP, x: Quantity, form: Linear) -> Collection[Quantity]:
    """The unknowns in the equation of x. One that cancels in a TD error must still be a number."""
    return unknowns(right_side(mdp, x)) if x.kind == "delta" else form.weights


def leading_to(ends: Iterable[Quantity], graph: Graph) -> Collection[Quantity]:
    before: dict[Quantity, list[Quantity]] = {x: [] for x in graph}
    for x, ahead in graph.items():
        for y in ahead:
            before[y].append(x)
    return reachable(ends, before.__getitem__)


def idle(forms: Forms) -> list[Quantity]:
    """The unknowns that go round in circles and are never paid. Their equations need not determine them."""
    graph = {x: form.weights for x, form in forms.items()}
    paid = leading_to((x for x, form in forms.items() if form.constant), graph)
    circling = {x for block in components(graph, graph.__getitem__) if is_cycle(graph, block) for x in block}
    return [x for x in graph if x in circling and x not in paid]


def solve(page: Working, wanted: Sequence[Quantity], method: str | None) -> None:
    """Write down the equations that the wanted state values depend on, and solve them."""
    mdp = page.model
    forms = forms_behind(mdp, wanted)
    zeros = set(idle(forms))
    found = reachable(wanted, lambda x: () if x in zeros else forms[x].weights)
    graph = {x: [] if x in zeros else list(forms[x].weights) for x in _in_order(mdp, found)}
    xs = [x for x in graph if x not in zeros and state_of(mdp, x) not in mdp.terminal]
    _write_equations(page, graph, zeros)
    cycles = [block for block in components(graph, graph.__getitem__) if is_cycle(graph, block)]
    _check_applies(method, cycles, xs)
    if not cycles and (method != "matrix" or not xs):
        eliminate(page, graph, wanted)
    elif method in ("elimination", "series"):
        eliminate(draft := page.draft(ON_REQUEST), graph, wanted, method)
        page.keep(draft)
    elif method == "matrix" or not _by_hand(page, graph, wanted, max(map(len, cycles))):
        for x in (x for x in graph if x not in xs):
            page.conclude(x)
        _by_matrix(page, xs, wanted)


def _in_order(mdp: MDP, xs: Iterable[Quantity]) -> list[Quantity]:
    return sorted(xs, key=lambda x: mdp.index[state_of(mdp, x)])


def _write_equations(page: Working, xs: Collection[Quantity], zeros: set[Quantity]) -> None:
    first = next(iter(xs))
    unpaid: Words = ("no reward is expected from here on",)
    page.heading = (f"Bellman equation{'s' * (len(xs) > 1)}",)
    if first.kind == "occupancy":
        page.heading = ("Visits to ", first.args[1], ": one now if it is here, and those to come")
        unpaid = (first.args[1], " is out of reach")
    for x in xs:
        page.state(certified(page.model, {x: ZERO}, unpaid) if x in zeros else defined(page.model, x))


def _check_applies(method: str | None, cycles: list[list[Quantity]], xs: Sequence[Quantity]) -> None:
    if method == "substitution" and cycles:
        raise InputError(
            f"substitution alone cannot find {to_text(cycles[0][0])}, which depends on itself; "
            "choose elimination, series or matrix"
        )
    if method == "series" and not cycles:
        raise InputError("there is no loop here to unroll as a series; choose substitution or matrix")
    if method == "matrix" and len(xs) > LARGEST_MATRIX:
        raise LimitError(f"a matrix of {len(xs)} rows is past the limit of {LARGEST_MATRIX}")


def _by_hand(page: Working, graph: Graph, wanted: Sequence[Quantity], linked: int) -> bool:
    """Eliminate, if that turns out short and light. With only two unknowns linked, nothing is lighter."""
    draft = page.draft(BY_HAND)
    with suppress(LimitError):
        eliminate(draft, graph, wanted)
        if linked <= 2 or not any(_is_heavy(step.statement) for step in draft.steps):
            page.keep(draft)
            return True
    return False


def _is_heavy(line: Term) -> bool:
    fractions = (x.value for x in subterms(line) if isinstance(x, Num) and x.places is None)
    return length(line) > WIDEST_BY_HAND or any(x.denominator > FINEST_BY_HAND for x in fractions)


def _by_matrix(page: Working, xs: Sequence[Quantity], wanted: Sequence[Quantity]) -> None:
    printable = len(xs) <= LARGEST_MATRIX and fits(table(page.model, Transitions.among(page.model, xs).rows))
    if not (printable and invert(page, xs, write_matrices(page, xs))):
        state_solution(page, xs, wanted)
