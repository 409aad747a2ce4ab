"""What a graph is made of, and how large it may be."""

import re

from causal_demo.errors import DataError

Edge = tuple[str, str]
Position = tuple[float, float]

MOST_NODES = 60
MOST_SETS = 256
LONGEST_NAME = 120
TOO_MANY_NODES = (
    f"A graph may have up to {MOST_NODES} variables, hidden ones included. "
    "Leave out those that have no bearing on the question."
)
# What neither a line of text nor an SVG file can hold.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def check_name(name: str) -> None:
    """Refuse a name that could not be written down, drawn or shared."""
    if not name.strip() or len(name) > LONGEST_NAME or _UNWRITABLE.search(name):
        raise DataError(f"Give the variable a name of 1 to {LONGEST_NAME} characters, on one line.")
