"""Every theorem checks, and no longer does once anything in it is changed."""

from dataclasses import replace

import pytest

import symmdp as sm
from symmdp.explain.theorems import LIBRARY, theorem
from symmdp.proof.checker import SCOPES, check_step
from symmdp.proof.context import Context
from symmdp.proof.language import conjuncts
from symmdp.proof.reading import read
from symmdp.proof.verdict import judge
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Binder

SYLLABUS = [name for name in LIBRARY if LIBRARY[name].kind == "theorem"]
REVERSED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "="}


def mutants(x):
    """x with one inequality reversed, or one equation put out by 1."""
    if isinstance(x, Binder):
        yield from (replace(x, body=body) for body in mutants(x.body))
    elif x.op in REVERSED:
        yield Apply(REVERSED[x.op], x.args)
    elif x.op == "=":
        yield Apply("=", (x.args[0], x.args[1] + 1))
    elif x.op in ("and", "=>"):
        for i, part in list(enumerate(x.args))[x.op == "=>" :]:
            yield from (Apply(x.op, (*x.args[:i], new, *x.args[i + 1 :])) for new in mutants(part))


@pytest.mark.parametrize("name", LIBRARY)
def test_it_checks(name):
    assert sm.prove(name).finding.reason == ""
    assert sm.prove(name).verdict == "verified"


@pytest.mark.parametrize("name", LIBRARY)
def test_every_hypothesis_is_needed_as_it_stands(name):
    proof = theorem(name)
    for i, hypothesis in enumerate(proof.hypotheses):
        for instead in [(), *[(mutant,) for mutant in mutants(hypothesis)][-1:]]:
            changed = replace(proof, hypotheses=(*proof.hypotheses[:i], *instead, *proof.hypotheses[i + 1 :]))
            true_even_so = name == "lookahead-bound" and instead == (read("0 <= gamma and gamma >= 1"),)
            assert changed.verdict != "verified" or true_even_so, [to_text(x) for x in (hypothesis, *instead)]


@pytest.mark.parametrize("name", LIBRARY)
def test_a_changed_step_fails_by_its_own_rule(name):
    def walk(context, steps):
        for step in steps:
            walk(SCOPES[step.rule](context, step) if step.rule in SCOPES else context, step.substeps)
            shallow = replace(step, substeps=step.substeps if step.rule in SCOPES else ())
            for mutant in mutants(step.statement):
                found = judge(check_step, context.assuming(), replace(shallow, statement=mutant), "1")
                assert found.verdict != "verified", to_text(mutant)
            context.facts.update(conjuncts(step.statement))

    proof = theorem(name)
    walk(Context.of(proof.model, proof.hypotheses), proof.steps)
    assert all(replace(proof, claim=mutant).verdict == "refuted" for mutant in mutants(proof.claim))


def test_the_two_proofs_of_the_geometric_sum_are_independent():
    proof = theorem("geometric-sum")
    assert (
        replace(proof, steps=proof.steps[:3]).verdict
        == replace(proof, steps=proof.steps[3:]).verdict
        == "verified"
    )


@pytest.mark.parametrize("name", ["bellman-equation", "bellman-action-value"])
def test_the_bellman_equations_name_their_three_ideas(name):
    reasons = [step.reason[0] for step in theorem(name).steps]
    assert {"linearity", "total expectation", "the Markov property"} <= set(reasons)
    assert {"expectation-linearity", "total-expectation"} <= set(theorem(name).finding.axioms)


TAIL = "|G_t − Σ_{k=0}^{T−1} 0.9^k·R_{t+k+1}|"
LOOP = [("A", "go", "A", 1, 2), ("A", "wait", "A", 1, -1)]


@pytest.mark.parametrize(
    ("name", "model", "values", "claim"),
    [
        ("return-bounds", "cyclic", {}, "0 ≤ G_t ≤ 5/(1 − γ)"),
        ("return-bounds", "cyclic", {"gamma": 0.5}, "0 ≤ G_t ≤ 10"),
        ("return-bounds", LOOP, {"gamma": "1/2"}, "−2 ≤ G_t ≤ 4"),
        ("return-bounds", None, {"r_min": 0, "r_max": 1, "γ": 0.9}, "0 ≤ G_t ≤ 10"),
        ("geometric-series", None, {"x": "gamma^5"}, "Σ_{k=0}^∞ (γ⁵)^k = 1/(1 − γ⁵)"),
        (
            "truncation-error",
            LOOP,
            {"gamma": 0.9, "epsilon": 0.01},  # 0.9⁷² = 0.000507…, and 0.9⁷³ = 0.000456…
            f"{TAIL} ≤ 20·0.9^T and (T ≥ 73 ⇒ {TAIL} ≤ 0.01)",
        ),
        ("occupancy-sum", LOOP, {"gamma": 0.75}, "Σ_{s'} M(s, s') = 4"),
    ],
)
def test_instances(name, model, values, claim):
    proof = sm.prove(name, model and (sm.load(model) if isinstance(model, str) else sm.MDP(model)), **values)
    assert (to_text(proof.claim), proof.verdict) == (claim, "verified")


@pytest.mark.parametrize("name", SYLLABUS)
def test_a_model_may_use_the_letters_of_the_theorem(name):
    letters = dict.fromkeys(["s", "a", "t", "c", "T", "k", "x", "n"], "real")
    mdp = sm.MDP([("A", "go", "A", 1, "1 + t^2")], parameters=letters)
    assert sm.prove(name, mdp).verdict == "verified"


def test_a_terminal_value_counts_among_the_rewards():
    mdp = sm.MDP([("A", "go", "win", 1, 1)], terminal={"win": 7}, discount="1/2")
    assert to_text(sm.prove("return-bounds", mdp).claim) == "0 ≤ G_t ≤ 14"


@pytest.mark.parametrize(
    ("name", "model", "values", "named"),
    [
        ("reward-shift", "cyclic", {}, "never terminates"),
        ("occupancy-sum", "cyclic", {}, "never terminates"),
        ("contraction", "cyclic", {"gamma": 1}, "0 ≤ γ < 1"),
        ("return-bounds", "cyclic", {"r_min": 1}, "bounded rewards"),
        ("potential-shaping", "cyclic", {"Phi": {"S3": 1}}, "0 at terminal states"),
        ("potential-shaping", "cyclic", {"Phi(S9)": 1}, "no state S9"),
        ("contraction", "cyclic", {"Phi(S0)": 1}, "is for potential-shaping"),
        ("geometric-series", None, {"x": 2}, "−1 < x < 1"),
        ("geometric-sum", None, {"n": 2.5}, "n ∈ ℕ"),
        ("geometric-sum", None, {"y": 2}, "no variable y"),
        ("return-bound", None, {}, "did you mean return-bounds"),
    ],
)
def test_refusals(name, model, values, named):
    with pytest.raises(sm.InputError, match=named):
        sm.prove(name, model and sm.load(model), **values)


def test_a_potential_is_among_the_hypotheses():
    proof = sm.prove("potential-shaping", sm.load("cyclic"), Phi={"S0": 2})
    assert to_text(proof.hypotheses[-1]).startswith("Φ(S0) = 2 and Φ(S1) = 0")
    assert proof.verdict == "verified"


def test_a_sum_has_the_sign_of_its_terms():
    assert sm.Proof("sum_{k=0}^{n} x^k >= 0", ["x >= 0", "n in N"]).qed().verdict == "verified"
    assert sm.Proof("sum_{k=0}^{n} x^k >= 0", ["n in N"]).qed().verdict == "refuted"


def test_a_lecturer_is_told_which_step_fails():
    proof = sm.Proof("sum_{k=0}^{oo} gamma^k = 1/(1 - gamma)", ["0 <= gamma <= 1"])
    proof.step("gamma >= 0")
    proof.step("sum_{k=0}^{oo} gamma^k = 1/(1 - gamma)", by="geometric-series")
    reason = proof.qed().finding.reason
    assert reason.startswith("step 2") and "geometric-series needs γ < 1" in reason


def test_a_failed_comparison_names_the_terms():
    line = "max_a sum_{s'} p(s' | s, a) u(s') <= max_a sum_{s'} p(s' | s, a) w(s')"
    given = ["s in S", "forall s: u(s) <= w(s)"]
    assert sm.Proof(line, [*given, "forall s, a, s': p(s' | s, a) >= 0"]).qed().verdict == "verified"
    assert (
        ", p(s' | s, a)u(s') ≤ p(s' | s, a)w(s'): it does not" in sm.Proof(line, given).qed().finding.reason
    )


def test_a_failed_comparison_of_series_is_not_blamed_on_convergence():
    given = ["0 <= gamma < 1", "converges(sum_{k=0}^{oo} gamma^k f(k))", "forall k: f(k) <= 2"]
    proof = sm.Proof(line := "sum_{k=0}^{oo} gamma^k f(k) <= sum_{k=0}^{oo} gamma^k", given)
    proof.step(line, by="geometric-series")
    assert "≤ γ^k: it does not follow" in proof.qed().finding.reason


def test_a_theorem_names_the_results_that_it_cites():
    assert "Results cited: geometric-sum." in sm.prove("geometric-series").export("text")


def test_one_proof_cites_another_and_a_case_can_be_supposed():
    square = sm.Proof("x^2 >= 2x - 1").qed()
    proof = sm.Proof("y >= 1 => y^4 >= 1")
    with proof.suppose("y >= 1"):
        proof.step("(y^2)^2 >= 2y^2 - 1", by=square)
        proof.step("y^4 >= 1")
    assert proof.qed().verdict == "verified"
    assert proof.qed().claim == read("y >= 1 => y^4 >= 1")


@pytest.mark.parametrize(
    ("line", "by", "message"),
    [
        ("= 2", (), "no relation before it"),
        ("1 +", (), "step 1"),
        ("1/2x = 1", (), "step 1.*two readings"),
        ("1 = 1", "geometric-seris", "did you mean"),
    ],
)
def test_mistyped_lines(line, by, message):
    with pytest.raises(sm.InputError, match=message):
        sm.Proof("1 = 1").step(line, by=by)
