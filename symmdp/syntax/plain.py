r"""Unicode, word-processor text and LaTeX, brought to the one plain spelling that the scanner reads.

So `\frac35\gamma^{2}` and `⅗𝛾²` both become `{{3}/{5}}γ^{2}`.
"""

import re
from unicodedata import normalize

from symmdp.syntax.latex import (
    from_latex,
)
from symmdp.syntax.symbols import spellings

CHARACTERS = str.maketrans(
    spellings(
        {
            "-": "− – — ‐ ‑",
            "·": "× ⋅ ∙ •",
            "*": "∗ ⋆ ★",
            "/": "÷ ⁄ ∕",
            "'": "′ ’",
            "|": "∣",
            "‖": "∥",
            "≤": "⩽ ≦",
            "≥": "⩾ ≧",
            "≈": "≃ ≅ ∼",
            "=": "≐ ≔ ≡",
            "⇒": "⟹ ∴",
            "⇔": "⟺",
            "→": "↦",
            "γ": "ɣ",
            "Σ": "∑",
            "...": "⋯",
            "{": "〖",
            "}": "〗",
            " and ": "∧",
            " or ": "∨",
            " ": "▒ \u2062",
            "": '$ " “ ” \u200b \u2061 \ufeff',
        }
    )
)
RAISED, LOWERED = "[⁰¹²³⁴-⁾ⁿⁱᵏᵗᵀᴴᴺ]+", "[₀-₎ₐ-ₜᵢⱼᵣ]+"


def bare_symbols(text: str) -> str:
    """r' for the Symbol("r'") that SymPy's syntax needs."""
    return re.sub(r"""\bSymbol\("(\w+'+)"\)""", r"\1", text)


def plain(text: str) -> str:
    text = bare_symbols(text)
    if not text.isascii():
        text = re.sub(f"(?<=[_^]π){LOWERED}", lambda m: normalize("NFKC", m[0]), text)
        text = re.sub(RAISED, r"^{\g<0>}", re.sub(LOWERED, r"_{\g<0>}", text))
        text = re.sub(
            "[¼-¾⅐-⅞]", lambda m: r"\frac{{{}}}{{{}}}".format(*normalize("NFKC", m[0]).split("⁄")), text
        )
        text = normalize("NFKC", text)
    text = text.replace(r"\$", "").translate(CHARACTERS)
    if "\\" in text:
        text = from_latex(text)
    text = re.sub(r"(?<=\d)\{,\}(?=\d)", ".", " ".join(text.split()))
    if "_" in text or "^" in text or "'" in text:
        text = re.sub(r"\^\{ ?('+) ?\}|\^(')", r"\1\2", re.sub(r" ?([_^]) ?| (')", r"\1\2", text))
        text = re.sub(r"_\{ ?(max|min) ?, ?", r"_\1_{", text)
        text = re.sub(r"_\{ ?(max|min) ?\}(?=(\w?))", lambda m: f"_{m[1]}{' ' * m[2].isalnum()}", text)
    return text
