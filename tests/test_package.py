import pkgutil
import subprocess
import sys

import symmdp as sm


def test_no_public_name_is_hidden_by_a_module():
    assert not {module.name for module in pkgutil.iter_modules(sm.__path__)} & set(sm.__all__)


def test_every_public_name_is_documented():
    assert [name for name in sm.__all__ if not getattr(sm, name).__doc__] == []


def test_the_main_job_loads_no_heavy_library():
    script = "import sys; from symmdp.cli import main; main(['solve', 'cyclic']); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], encoding="utf-8")
    assert "V(S0) = (95 + 52γ)/(25 − 3γ²)" in printed
    assert "verified" in printed
    assert not {"sympy", "numpy", "scipy", "matplotlib", "z3"} & set(printed.splitlines()[-1].split())
