"""How each operator is written as text, LaTeX, Typst and SymPy source. A box stands for an argument."""

import re
import unicodedata
from enum import IntEnum


class Target(IntEnum):
    """A column of the tables."""

    TEXT, LATEX, TYPST, SOURCE = range(4)


GREEK = {
    name: unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBD', 'MD')}")
    for case, names in {
        "SMALL": "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
        "upsilon phi chi psi omega",
        "CAPITAL": "Gamma Delta Theta Lambda Xi Pi Phi Psi Omega",
    }.items()
    for name in names.split()
}
SUPERSCRIPTS = dict(zip("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", strict=True))

INFIX = {
    "=": ("□ = □", "□ = □", "□ = □", "Eq(□, □)"),
    "!=": ("□ ≠ □", r"□ \ne □", "□ != □", "Ne(□, □)"),
    "<": ("□ < □", "□ < □", "□ < □", "□ < □"),
    "<=": ("□ ≤ □", r"□ \le □", "□ <= □", "□ <= □"),
    ">": ("□ > □", "□ > □", "□ > □", "□ > □"),
    ">=": ("□ ≥ □", r"□ \ge □", "□ >= □", "□ >= □"),
    "~": ("□ ≈ □", r"□ \approx □", "□ approx □", "□ ~ □"),
    "in": ("□ ∈ □", r"□ \in □", "□ in □", "Contains(□, □)"),
    "=>": ("□ ⇒ □", r"□ \Rightarrow □", "□ => □", "Implies(□, □)"),
    "<=>": ("□ ⇔ □", r"□ \Leftrightarrow □", "□ <=> □", "Equivalent(□, □)"),
}

# Operators that enclose their arguments. With one box, it takes all of them, separated by commas.
ENCLOSING = {
    "max": ("max(□)", r"\max\left(□\right)", "max(□)", "Max(□)"),
    "min": ("min(□)", r"\min\left(□\right)", "min(□)", "Min(□)"),
    "abs": ("|□|", r"\left|□\right|", "abs(□)", "Abs(□)"),
    "sqrt": ("√(□)", r"\sqrt{□}", "sqrt(□)", "sqrt(□)"),
    "log": ("log(□)", r"\log\left(□\right)", "log(□)", "log(□)"),
    "ceil": ("⌈□⌉", r"\left\lceil □\right\rceil", "ceil(□)", "ceiling(□)"),
    "floor": ("⌊□⌋", r"\left\lfloor □\right\rfloor", "floor(□)", "floor(□)"),
    "converges": ("converges(□)", r"□ \text{ converges}", '□ "converges"', "converges(□)"),
    "norm": ("‖□‖", r"\left\|□\right\|", "norm(□)", "norm(□)"),
    "truncated": ("□…", r"□\dots", "□ dots", "□"),
    "set": ("{□}", r"\left\{□\right\}", "{□}", "FiniteSet(□)"),
    "tuple": ("(□)", r"\left(□\right)", "(□)", "Tuple(□)"),
    "oo": ("∞", r"\infty", "infinity", "oo"),
    "undefined": ("undefined", r"\text{undefined}", '"undefined"', "undefined"),
    "stable": ("stable", r"\text{stable}", '"stable"', "stable"),
    "dots": ("…", r"\dots", "dots", "..."),
}

BINDERS = {
    "sum": ("Σ", r"\sum", "sum", "Sum"),
    "max": ("max", r"\max", "max", "Max"),
    "min": ("min", r"\min", "min", "Min"),
    "argmax": ("argmax", r"\arg\max", 'op("argmax", limits: #true)', "argmax"),
    "argmin": ("argmin", r"\arg\min", 'op("argmin", limits: #true)', "argmin"),
    "lim": ("lim", r"\lim", "lim", "Limit"),
}

PIECES = {
    "brackets": ("(□)", r"\left(□\right)", "(□)", "(□)"),
    "square": ("[□]", r"\left[□\right]", "[□]", "[□]"),
    "call": ("□□", "□□", "□ □", "□□"),
    "minus": ("−", "-", "-", "-"),
    "dot": ("·", r" \cdot ", " dot ", "*"),
    "beside": ("", " ", " ", "*"),
    "gap": (" ", r"\ ", " space ", " "),
    "fraction": ("□/□", r"\frac{□}{□}", "frac(□, □)", "□/□"),
    "above": ("□^□", "□^{□}", "□^(□)", "□**□"),
    "below": ("□_□", "□_{□}", "□_(□)", "□_□"),
    "transpose": ("□ᵀ", r"□^{\top}", "□^top", "Transpose(□)"),
    "given": ("□ | □", r"□ \mid □", "□ mid(|) □", "□ | □"),
    "to": ("□→□", r"□ \to □", "□ -> □", "□, □"),
    "range": ("□ = □..□", "□ = □..□", "□ = □..□", "□, □, □"),
    "and": (" and ", r" \text{ and } ", ' "and" ', "And(□)"),
    "or": (" or ", r" \text{ or } ", ' "or" ', "Or(□)"),
    "not": ("not □", r"\text{not } □", '"not" □', "Not(□)"),
    "true": ("true", r"\text{true}", '"true"', "True"),
    "false": ("false", r"\text{false}", '"false"', "False"),
    "forall": ("∀□: □", r"\forall □\colon □", "forall □ colon □", "ForAll(□, □)"),
    "E": ("E", r"\mathbb{E}", "EE", "E"),
    "cases": ("{□}", r"\begin{cases} □ \end{cases}", "cases(□)", "Piecewise(□)"),
    "case": ("□ if □", r"□ & \text{if } □", '□ quad & "if" □', "(□, □)"),
    "otherwise": ("□ otherwise", r"□ & \text{otherwise}", '□ quad & "otherwise"', "(□, True)"),
    "next case": ("; ", r" \\ ", ", ", ", "),
    "matrix": ("[□]", r"\begin{bmatrix} □ \end{bmatrix}", 'mat(delim: "[", □)', "Matrix([[□]])"),
    "next row": ("; ", r" \\ ", "; ", "], ["),
    "next column": (", ", " & ", ", ", ", "),
    "root": ("(□ real root of □)", r"\left(\text{□ real root of } □\right)", '("□ real root of" □)', ""),
}

LATEX_ESCAPES = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def fill(template: str, *parts: str) -> str:
    first, *rest = template.split("□")
    return first + "".join(part + after for part, after in zip(parts, rest, strict=False))


def escape_latex(text: str) -> str:
    r"""Text that LaTeX prints as it stands.

    >>> print(escape_latex("50% of a_1"))
    50\% of a\_1
    """
    return re.sub(r"\s+", " ", text).translate(str.maketrans(LATEX_ESCAPES))


def latex_words(text: str, font: str = "text") -> str:
    r"""Text for mathematics mode. Special characters stand outside \text, where MathJax too takes them.

    >>> print(latex_words("a_1"))
    \text{a}\_\text{1}
    """
    parts = re.split(r"([#$%&_{}\\^~<>|*\[`])", re.sub(r"\s+", " ", text))
    signs = {"\\": r"{\backslash}", "^": r"{\wedge}", "~": r"{\sim}", "<": "{<}", ">": "{>}", "|": "{|}"}
    signs |= {"*": r"{\ast}", "[": r"{\lbrack}", "`": r"{\prime}"}
    return "".join(
        signs.get(part, "\\" + part) if i % 2 else part and rf"\{font}{{{part}}}"
        for i, part in enumerate(parts)
    )


def typst_string(text: str) -> str:
    """A Typst string literal."""
    return '"' + re.sub(r"\s+", " ", text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, listed in table.items() for spelling in listed.split()}
