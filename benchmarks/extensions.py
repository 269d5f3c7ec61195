"""POMDPs, the long run and trajectories, each with its check. Run as `python benchmarks/extensions.py`."""

from harness import SYMMDP, compare, import_sympy, process, random_rows, report, seconds, shown

import symmdp as sm


def verified(result: object) -> None:
    assert getattr(result, "verdict", None) == "verified"


def main() -> None:
    yardstick = 5 * import_sympy()
    for work, arguments in {
        "tiger, J* to horizon 10": ["solve", "tiger", "J*_10"],
        "tiger, all α-vectors to horizon 10": ["analyse", "tiger", "vectors", "--horizon", 10],
    }.items():
        compare(work, process(SYMMDP, *arguments, "--at", "gamma=3/4")[0], "5 × import sympy", yardstick, 1)
    time = seconds(lambda tiger: verified(sm.ask(tiger, "J*_10")), lambda: sm.load("tiger"))
    report("tiger, J* to horizon 10, by cases in γ", shown(time))
    for n in (50, 200):
        time = seconds(
            lambda mdp: [verified(table(mdp)) for table in (sm.stationary, sm.gain, sm.bias)],
            lambda n=n: sm.MDP(random_rows(n), start=0),
        )
        report(f"stationary distribution, gain and bias of {n} states", shown(time))
    time = seconds(
        lambda mdp: verified(sm.trajectories(mdp, horizon=8)), lambda: sm.MDP(random_rows(20), start=0)
    )
    report("6,561 trajectories, with returns in γ", shown(time))


if __name__ == "__main__":
    main()
