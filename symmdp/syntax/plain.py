r"""Unicode, word-processor text and LaTeX, brought to the one plain spelling that the scanner reads.

So `\frac35\gamma^{2}` and `⅗𝛾²` both become `{{3}/{5}}γ^{2}`.
"""

import re
from unicodedata import normalize

from symmdp.errors import InputError
from symmdp.syntax.symbols import GREEK


def spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, listed in table.items() for spelling in listed.split()}


COMMANDS = spellings(
    {
        "": "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr limits nolimits "
        "displaystyle textstyle boxed underline cancel rm bf it blacksquare square Box ! ( ) [ ]",
        " ": ", ; : quad qquad enspace thinspace",
        "·": "cdot times",
        "*": "ast star",
        "/": "div",
        "≤": "le leq leqslant",
        "≥": "ge geq geqslant",
        "≠": "ne neq",
        "<": "lt textless",
        ">": "gt textgreater",
        "=": "doteq coloneqq triangleq equiv",
        "≈": "approx simeq sim",
        "∈": "in",
        "⇒": "Rightarrow Longrightarrow implies therefore",
        "⇔": "Leftrightarrow Longleftrightarrow iff",
        "→": "to rightarrow mapsto",
        "←": "leftarrow gets",
        "∞": "infty",
        "...": "dots ldots cdots dotsb dotsc",
        "Σ": "sum Sigma",
        "∀": "forall",
        "|": "mid vert lvert rvert textbar",
        "‖": "| Vert lVert rVert",
        "{": "{ lbrace",
        "}": "} rbrace",
        "⌈": "lceil",
        "⌉": "rceil",
        "⌊": "lfloor",
        "⌋": "rfloor",
        "T": "top intercal",
        "'": "prime",
        ":": "colon",
        "ε": "varepsilon",
        "φ": "varphi",
        " and ": "land wedge",
        " or ": "lor vee",
        " not ": "neg lnot",
        r"\frac": "frac dfrac tfrac cfrac",
    }
)
COMMANDS |= GREEK | {sign: sign for sign in " _%#&\\"}
COMMANDS |= {name: f" {name} " for name in ("max", "min", "arg", "lim", "log", "ln", "sqrt", "Pr")}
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
FONT = re.compile(
    r"([_^]?)\\(?:text(?:rm|it|bf|sf|tt|normal)?|math(?:rm|it|bf|sf|tt|bb|cal|op)|operatorname\*?|mbox|bm|"
    r"boldsymbol|vec|emph)(?![a-z])\s*(?:\{((?:\\.|[^{}\\]|\{[^{}]*\})*)\}|(\\[a-z]+|\w))"
)
TABLE = re.compile(
    r"\\begin\{([pb]?matrix|smallmatrix|d?cases|array)\}(?:\{[lcr|]+\})?(.*?)\\end\{\1\}", re.DOTALL
)
ARGUMENT = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
DECORATION = re.compile(
    rf"\\(?:left|right)\.|\\(?:hspace\*?|(?:text)?color|eqref)\{{[^}}]*\}}"
    rf"|\\(?:overset|underset|stackrel)\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}{ARGUMENT}"
    rf"|\\(?:under|over)brace(?={{){ARGUMENT}(?:[_^](?:{ARGUMENT}|\w))?"
)
RECURRING = re.compile(r"(?<![\d.])(\d{1,20}\.(\d{0,20}))\\(?:overline|bar|dot)\{(\d{1,20})\}")
BRACKET = re.compile(r"[(\[{]|([)\]}])")


def plain(text: str) -> str:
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


def from_latex(text: str) -> str:
    text = RECURRING.sub(recurring, undecorated(text))
    text = re.sub(r"\{([^{}]*)\\over(?![a-z])([^{}]*)\}", r"\\frac{\1}{\2}", text)
    text = re.sub(r"\\ensuremath\{([^{}]*)\}", r" \1 ", text)
    text = FONT.sub(lambda m: f"{m[1]}{{{m[2] or m[3] or ''}}}" if m[1] else f" {m[2] or m[3] or ''} ", text)
    text = TABLE.sub(table, text)
    text = re.sub(r"\\([A-Za-z]+|.)(?=(\d?))", command, text)
    text = re.sub(r"(?<![\d.^_/])(\d+) ?\\frac ?(?:\{(\d+)\}|(\d)) ?(?:\{(\d+)\}|(\d))", mixed_number, text)
    while (start := text.rfind(r"\frac")) >= 0:
        top, middle = argument(text, start + len(r"\frac"))
        bottom, end = argument(text, middle)
        text = f"{text[:start]}{{{{{top}}}/{{{bottom}}}}}{text[end:]}"
    return text


def undecorated(text: str) -> str:
    """LaTeX without its colours, and without what is written over a sign or under a brace."""
    return DECORATION.sub(lambda found: f"({found[2]})" if found[2] else found[1] or "", text)


def recurring(found: re.Match[str]) -> str:
    start, decimals, period = found.groups()
    return f"({start.rstrip('.')} + {int(period)}/{'9' * len(period)}{'0' * len(decimals)})"


def command(found: re.Match[str]) -> str:
    return COMMANDS[found[1]] + " " * len(found[2]) if found[1] in COMMANDS else found[0]


def mixed_number(found: re.Match[str]) -> str:
    whole, top, bottom = filter(None, found.groups())
    return f"{{{whole} {top}/{bottom}}}" if (len(top), top) < (len(bottom), bottom) else found[0]


def table(found: re.Match[str]) -> str:
    rows = [row.split("&") for row in re.split(r"\\\\(?:\[\w+\])?", found[2]) if row.strip()]
    if "cases" not in found[1]:
        return "[" + "; ".join(", ".join(f"{{{cell}}}" for cell in row) for row in rows) + "]"
    lines = []
    for value, *rest in rows:
        condition = " ".join(rest).strip(" ,.;")
        worded = re.match(r"(if|for|when|otherwise|else)\b|$", condition)
        lines.append(f"{value.strip(' ,')} {'' if worded else 'if '}{condition}")
    return "{" + "; ".join(lines) + "}"


def argument(text: str, start: int) -> tuple[str, int]:
    """A LaTeX argument, which is a group or one character, and where it ends."""
    start += len(text[start:]) - len(text[start:].lstrip())
    if start == len(text):
        raise InputError(r"\frac needs a numerator and a denominator")
    return group(text, start) if text[start] == "{" else (text[start], start + 1)


def group(text: str, start: int) -> tuple[str, int]:
    """What is inside the bracket that opens at `start`, and where that bracket ends."""
    depth = 0
    for bracket in BRACKET.finditer(text, start):
        depth += -1 if bracket[1] else 1
        if depth == 0:
            return text[start + 1 : bracket.start()].strip(), bracket.end()
    raise InputError(f"a {text[start]} is never closed")


def outside_brackets(text: str) -> str:
    """The text with whatever is bracketed blanked out, so that positions are kept."""
    parts, depth, start = [], 0, 0
    for bracket in BRACKET.finditer(text):
        parts.append("#" * (bracket.end() - start) if depth else text[start : bracket.start()] + "#")
        depth, start = max(0, depth + (-1 if bracket[1] else 1)), bracket.end()
    return "".join(parts) + ("#" * (len(text) - start) if depth else text[start:])
