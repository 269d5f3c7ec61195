"""Importing other tools' models, and whether reading a file is linear in its size."""

import tempfile
from pathlib import Path

import gymnasium
from harness import compare, import_sympy, random_rows, report, seconds, shown

import symmdp as sm


def taxi() -> None:
    env = gymnasium.make("Taxi-v4")

    def solve() -> None:
        assert sm.ask(sm.from_gymnasium(env, discount="9/10"), "J*").verdict == "verified"

    compare("Taxi, imported and solved exactly", seconds(solve), "import sympy", import_sympy(), 1 / 5)


def reading(folder: Path) -> None:
    for name, discount in (("m.yaml", "gamma"), ("m.csv", "gamma"), ("m.mdp", 0.9)):
        times = []
        for states in (1_000, 10_000):
            sm.convert(sm.MDP(random_rows(states, 2), discount=discount), path := folder / name)
            times.append(seconds(lambda path=path: sm.load(path), runs=3))
        report(
            f"reading {name}, 6,000 and 60,000 rows",
            " and ".join(map(shown, times)),
            times[1] < 15 * times[0],
        )


if __name__ == "__main__":
    taxi()
    with tempfile.TemporaryDirectory() as folder:
        reading(Path(folder))
