"""Files in and out. Only this part knows YAML, CSV and the layouts of other tools."""

from symmdp.formats.description import describe, from_description
from symmdp.formats.files import VERSION, read_text, write_file
from symmdp.formats.models import convert, examples, load
from symmdp.formats.tables import Sheet, parse_table, table_text
from symmdp.formats.yaml_text import parse_yaml, yaml_text

__all__ = [
    "VERSION",
    "Sheet",
    "convert",
    "describe",
    "examples",
    "from_description",
    "load",
    "parse_table",
    "parse_yaml",
    "read_text",
    "table_text",
    "write_file",
    "yaml_text",
]
