"""Typed LaTeX, brought to plain text."""

import re

from symmdp.errors import InputError
from symmdp.syntax.brackets import group
from symmdp.syntax.symbols import GREEK, spellings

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
        "±": "pm",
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
