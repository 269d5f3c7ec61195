"""A linear-quadratic system in a YAML file, whose keys are those of `LinearQuadratic`."""

from symmdp.errors import located
from symmdp.formats.files import Source, read_text
from symmdp.formats.yaml_text import parse_yaml
from symmdp.model.control import LinearQuadratic
from symmdp.model.written import as_mapping


def load_system(path: Source) -> LinearQuadratic:
    """The linear-quadratic system in a file."""
    with located(file=path):
        return LinearQuadratic(
            **as_mapping(parse_yaml(read_text(path)), "a system", "{A: 1, B: 1, Q: 1, R: 1}")
        )
