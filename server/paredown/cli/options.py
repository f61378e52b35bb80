"""Turns the table of options into flags."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

import typer

from paredown.jobs.options import LEARNING, OPTIONS, REDUCING, About, Option

_OF_THE_TERMINAL = {
    "json": About(
        "Print the report instead of the text.", f"{LEARNING} triage resume replay check"
    ),
    "events": About("Print one JSON event a line.", f"{REDUCING} triage resume"),
}
FLAGS = {
    name: Option(about, "Result", bool, (), False) for name, about in _OF_THE_TERMINAL.items()
} | OPTIONS


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Tell Typer that the command's `**given` are its options in the table."""
    own = inspect.signature(command).parameters.values()
    parameters = [
        parameter for parameter in own if parameter.kind is parameter.POSITIONAL_OR_KEYWORD
    ]
    parameters += [
        _parameter(name, option)
        for name, option in FLAGS.items()
        if command.__name__ in option.about.commands.split()
    ]
    command.__dict__["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def options_given(values: dict[str, Any]) -> dict[str, Any]:
    """Only those of the table that were given, since they override the configuration file."""
    named = ((name.replace("_", "-"), value) for name, value in values.items())
    return {name: value for name, value in named if name in OPTIONS and value not in (None, (), [])}


def _parameter(name: str, option: Option) -> inspect.Parameter:
    """It has no default of its own, which would override the configuration file."""
    enumeration: Any = StrEnum
    kind = enumeration(name, option.choices) if option.choices else option.type
    flag = typer.Option(
        f"--{name}/--no-{name}" if option.default is True else f"--{name}",
        help=option.help,
        metavar=option.about.metavar or "|".join(option.choices) or None,
        rich_help_panel=option.heading,
        show_default=False,
    )
    return inspect.Parameter(
        name.replace("-", "_"),
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind, flag],
    )
