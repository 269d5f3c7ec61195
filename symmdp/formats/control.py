"""A linear-quadratic system in a YAML file, whose keys are those of `LinearQuadratic`."""

from pathlib import Path

from symmdp.errors import located
from symmdp.formats.files import Source, read_text
from symmdp.formats.yaml_text import parse_yaml
from symmdp.model.control import LinearQuadratic
from symmdp.model.written import as_mapping


def is_system_file(path: Source) -> bool:
    """Whether this is a YAML or JSON file with the key A or B, which no MDP has."""
    if Path(path).suffix.casefold() not in (".yaml", ".yml", ".json") or not Path(path).is_file():
        return False
    with located(file=path):
        description = parse_yaml(read_text(path))
    return isinstance(description, dict) and ("A" in description or "B" in description)


def load_system(path: Source) -> LinearQuadratic:
    """The linear-quadratic system in a file."""
    with located(file=path):
        return LinearQuadratic(
            **as_mapping(parse_yaml(read_text(path)), "a system", "{A: 1, B: 1, Q: 1, R: 1}")
        )
