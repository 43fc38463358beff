"""`earmark methods`."""

import json
import textwrap
from typing import TYPE_CHECKING

import click

from earmark import methods as table
from earmark.cli import console

if TYPE_CHECKING:
    from earmark.methods.base import Method


@click.command()
@click.argument("name", required=False)
@click.option("--format", "format_name", type=click.Choice(["text", "json"]), default="text")
def methods(name: str | None, format_name: str) -> None:
    """List the methods, their parameters and their sources.

    \b
    Examples:
      earmark methods
      earmark methods sognmf    # explains each parameter
    """
    chosen = {each: table.get(each) for each in ([name] if name else table.MODULES)}
    if format_name == "json":
        console.show(json.dumps([_record(*item) for item in chosen.items()], ensure_ascii=False, indent=2))
    elif name:
        console.show(_heading(name, chosen[name]) + _explained(chosen[name]))
    else:
        listed = "".join(_heading(*item) + _defaults(item[1]) for item in chosen.items())
        console.show(f"{listed}\n`earmark methods NAME` explains the parameters; change one with --set NAME=VALUE.")


def _heading(name: str, method: "Method") -> str:
    default = " The default." if name == table.DEFAULT else ""
    return _wrapped(f"{method.description}{default} [{method.source}]", f"{name:<13}", 13)


def _defaults(method: "Method") -> str:
    settings = " ".join(f"{name}={str(known.default).lower()}" for name, known in method.parameters.items())
    return _wrapped(settings, " " * 13, 13) if settings else ""


def _explained(method: "Method") -> str:
    return "".join(
        f"\n  {name}={str(known.default).lower()}{'  (' + ', '.join(known.choices) + ')' if known.choices else ''}\n"
        + _wrapped(known.help, " " * 6, 6)
        for name, known in method.parameters.items()
    )


def _wrapped(text: str, start: str, indent: int) -> str:
    return textwrap.fill(text, 110, initial_indent=start, subsequent_indent=" " * indent, break_on_hyphens=False) + "\n"


def _record(name: str, method: "Method") -> dict[str, object]:
    parameters = {
        key: {"default": known.default, "help": known.help, "choices": known.choices or None}
        for key, known in method.parameters.items()
    }
    return {"name": name, "description": method.description, "source": method.source, "parameters": parameters}
