"""Closed forms of all states, against Storm and SymPy's linsolve. No model is built inside a timing."""

import multiprocessing
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import stormpy
import sympy
from harness import SYMMDP, compare, import_sympy, process, random_rows, report, seconds, shown

import symmdp as sm

PATIENCE = 120  # seconds that a peer is given


def random_model(states: int) -> sm.MDP:
    return sm.MDP(random_rows(states))


def slippery_grid(n: int, slip: object, step: object, along_edge: bool = False) -> sm.MDP:
    """Zigzag to the exit in the far corner. A slip goes to either side, so all cells lead to one another.

    Going right and then down `along_edge` is far easier for the peers, since no column is returned to.
    """
    rows = []
    for y, x in [(y, x) for y in range(n) for x in range(n)][:-1]:
        right = x < n - 1 and (along_edge or y == n - 1 or (x + y) % 2 == 0)
        dy, dx = (0, 1) if right else (1, 0)
        for (a, b), p in [((dy, dx), 1 - slip), ((dx, dy), slip / 2), ((-dx, -dy), slip / 2)]:
            after = min(max(y + a, 0), n - 1) * n + min(max(x + b, 0), n - 1)
            rows.append((y * n + x, "go", after, p, step))
    return sm.MDP(rows, terminal=[n * n - 1])


def expressions(mdp: sm.MDP) -> dict[object, list[tuple[object, sympy.Expr, sympy.Expr]]]:
    from symmdp.algebra import to_sympy

    moves = {s: [o for outcomes in mdp.outcomes[s].values() for o in outcomes] for s in mdp.states}
    return {s: [(t, to_sympy(p), to_sympy(r)) for t, p, r in moves[s]] for s in moves if moves[s]}


def storm(mdp: sm.MDP) -> float:
    """The discount is an exit to a sink, every state is initial, and the reward is counted until the sink."""
    moves, sink = expressions(mdp), len(mdp.states)
    lines = ["dtmc", *(f"const double {name};" for name in mdp.parameters), f"module m s : [0..{sink}];"]
    for s, outcomes in moves.items():
        onward = " + ".join(f"gamma*({p}):(s'={t if t in moves else sink})" for t, p, _ in outcomes)
        lines.append(f"[] s={s} -> {onward} + (1-gamma):(s'={sink});")
    lines += [f"[] s>={len(moves)} -> 1:(s'={sink});", "endmodule", "init true endinit", "rewards"]
    lines += [f"s={s} : {sympy.expand(sum(p * r for _, p, r in outcomes))};" for s, outcomes in moves.items()]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model.pm")).write_text("\n".join([*lines, "endrewards"]))
        program = stormpy.parse_prism_program(str(path))
    wanted = stormpy.parse_properties(f"R=? [F s={sink}]", program)
    model = stormpy.build_model[stormpy.RationalFunction](program, wanted)
    return seconds(lambda: stormpy.model_checking(model, wanted[0]), runs=1)


def linsolve(mdp: sm.MDP) -> float:
    moves, gamma = expressions(mdp), mdp.symbols["gamma"]
    V = {s: sympy.Symbol(f"V{s}") for s in moves}
    equations = [V[s] - sum(p * (r + gamma * V.get(t, 0)) for t, p, r in moves[s]) for s in moves]
    return seconds(lambda: sympy.linsolve(equations, list(V.values())), runs=1)


def patiently(peer: Callable[[sm.MDP], float], mdp: sm.MDP) -> float:
    with multiprocessing.Pool(1) as pool:
        try:
            return pool.apply_async(peer, [mdp]).get(PATIENCE)
        except multiprocessing.TimeoutError:
            return PATIENCE


def verified(mdp: sm.MDP) -> sm.Table:
    V = sm.value(mdp)
    assert V.verdict == "verified"
    assert V[0] != 0
    return V


def ours(make: Callable[[], sm.MDP], work: Callable[[sm.MDP], object] = verified, runs: int = 9) -> float:
    def fresh() -> sm.MDP:
        sympy.core.cache.clear_cache()
        return make()

    return seconds(work, fresh, runs)


def working(mdp: sm.MDP) -> None:
    assert verified(mdp).derivation.verdict == "verified"


def main() -> None:
    slip, step = sympy.symbols("slip step")
    peers = {}
    for name, make, target in [
        ("random, 60 states", lambda: random_model(60), 1000),
        ("slippery 8×8 grid", lambda: slippery_grid(8, sympy.Rational(1, 5), -1), 100),
        ("5×5 grid in three parameters", lambda: slippery_grid(5, slip, step), 25),
        ("8×8 grid, along the edge", lambda: slippery_grid(8, sympy.Rational(1, 5), -1, True), 100),
        ("5×5 grid in three parameters, along the edge", lambda: slippery_grid(5, slip, step, True), 25),
    ]:
        peers[name] = times = {peer.__name__: patiently(peer, make()) for peer in (storm, linsolve)}
        best = min(times, key=times.__getitem__)
        compare(name, ours(make), best, times[best], target)
        report(
            "  peers", ", ".join(f"{peer} {'over ' * (t == PATIENCE)}{shown(t)}" for peer, t in times.items())
        )
        report("  with all the SymPy expressions", shown(ours(make, lambda mdp: dict(verified(mdp)), 3)))
        try:
            report("  with the checked derivation", shown(ours(make, working, 3)))
        except sm.LimitError as error:
            report("  with the checked derivation", f"refused: {error}")

    large = ours(lambda: random_model(500), runs=3)
    compare("random, 500 states", large, "Storm on 60 states", peers["random, 60 states"]["storm"], 5)
    memory = process(sys.executable, __file__, "500", runs=1)[1]
    report("  peak memory, with the peers loaded", f"{memory:.0f} MB, target under 1,000", memory < 1000)

    time, memory = process(SYMMDP, "solve", "cyclic", runs=9)
    compare("symmdp solve cyclic", time, "import sympy", import_sympy(), 0.5)
    report("  peak memory", f"{memory:.0f} MB, target under 150", memory < 150)


if __name__ == "__main__":
    verified(random_model(int(sys.argv[1]))) if sys.argv[1:] else main()
