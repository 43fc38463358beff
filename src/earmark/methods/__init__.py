"""The table of methods. Each module named here holds a dict, METHODS, and is imported only when it is used."""

import difflib
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from earmark.errors import OptionError

if TYPE_CHECKING:
    from earmark.methods.base import Method
    from earmark.profiles import Value

DEFAULT = "auto"

MODULES = {
    "auto": "auto",
    "linguistic": "linguistic",
    "nmf": "nmf",
    "snmf": "nmf",
    "onmf": "nmf",
    "sonmf": "nmf",
    "gnmf-tfidf": "nmf",
    "gnmf-rouge2": "nmf",
    "sgnmf": "nmf",
    "ognmf": "nmf",
    "sognmf": "nmf",
    "nmf-ilp": "ilp",
    "vsm": "vector",
    "lsa": "vector",
    "mmr": "vector",
    "ulm": "ulm",
    "dsdr-lin": "dsdr",
    "dsdr-non": "dsdr",
    "mrw": "graph",
    "lexrank": "graph",
    "submodular": "submodular",
    "ilp": "ilp",
    "concept-ilp": "ilp",
    "lead": "simple",
    "longest": "simple",
    "random": "simple",
}


def get(name: str) -> "Method":
    if name not in MODULES:
        close = difflib.get_close_matches(name.lower(), MODULES, n=1)
        guess = f"did you mean {close[0]}? " if close else ""
        raise OptionError(f"unknown method {name!r}; {guess}`earmark methods` lists them")
    return import_module(f"earmark.methods.{MODULES[name]}").METHODS[name]


def settings_for(name: str, given: Mapping[str, "Value"]) -> dict[str, "Value"]:
    """The method's defaults, overruled by the `given` values once they are checked."""
    parameters = get(name).parameters
    for key in given.keys() - parameters.keys():
        known = f"it has {', '.join(parameters)}" if parameters else "it has none"
        raise OptionError(f"{name} has no parameter {key!r}; {known}")
    return {key: known.parse(key, given[key]) if key in given else known.default for key, known in parameters.items()}
