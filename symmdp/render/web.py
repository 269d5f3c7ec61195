r"""LaTeX as MathJax, KaTeX, latex2mathml and matplotlib all read it: none has TeX's escapes inside \text."""

import re

from symmdp.syntax.symbols import LATEX_ESCAPES

IN_MATHEMATICS = {
    **{LATEX_ESCAPES[character]: rf"\{character}" for character in "#$%&_"},
    LATEX_ESCAPES["{"]: r"\lbrace",
    LATEX_ESCAPES["}"]: r"\rbrace",
    LATEX_ESCAPES["\\"]: r"\backslash",
    LATEX_ESCAPES["^"]: r"\wedge",
    LATEX_ESCAPES["~"]: r"\sim",
    LATEX_ESCAPES["<"]: "< ",
    LATEX_ESCAPES[">"]: " >",
    LATEX_ESCAPES["|"]: r"\vert",
    "*": r"\ast",
    "[": r"\lbrack",
    "`": r"\prime",
}
SPECIAL = "|".join(map(re.escape, IN_MATHEMATICS))
TEXT = re.compile(rf"(\\text(?:it)?)\{{((?:{SPECIAL}|[^{{}}\\*\[`])*)\}}")


def portable(latex: str) -> str:
    r"""The same formula, with the special characters of its text moved out into mathematics mode.

    >>> print(portable(r"V(\text{low\_battery})"))
    V({\text{low}{\_}\text{battery}})
    """
    return TEXT.sub(_unescaped, latex)


def _unescaped(text: re.Match[str]) -> str:
    parts = re.split(f"({SPECIAL})", text[2])
    if len(parts) == 1:
        return text[0]
    groups = (f"{{{IN_MATHEMATICS[x]}}}" if i % 2 else x and f"{text[1]}{{{x}}}" for i, x in enumerate(parts))
    return "{" + "".join(groups) + "}"
