"""Making a Click command from a function's signature, in which each parameter is annotated as an option or argument.

Typer does the same, but checks values with Pydantic, and importing those two adds a tenth of a second to each command.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass
from datetime import datetime
from inspect import Parameter, signature
from pathlib import Path
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import click

_TYPES = {Path: click.Path(path_type=Path), datetime: click.DateTime(["%Y-%m-%d"])}


@dataclass
class Argument:
    """Marks a parameter that is given by its position."""

    help: str
    metavar: str | None = None


@dataclass
class Option:
    """Marks a parameter that is given by name. Without a `flag`, `follow_up` is given as `--follow-up`."""

    flag: str = ""
    help: str = ""
    metavar: str | None = None
    envvar: str | None = None


class Group(click.Group):
    """A group whose help lists the commands in the order in which they were added."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        """Ctrl+C ends with the status that shells give it. Click would give 1, as for a failure."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)


def command(function: Callable[..., None], **context_settings: Any) -> click.Command:
    """The command that calls a function. A parameter that is a dataclass gives an option for each of its fields."""
    return click.Command(
        function.__name__,
        context_settings,
        callback=lambda **given: _call(function, given),
        params=list(_parameters(function)),
        help=function.__doc__,
        short_help=function.__doc__,  # Click would cut it to one line.
    )


def _call(function: Callable[..., Any], given: dict[str, Any]) -> Any:
    arguments = {}
    for name, parameter in signature(function).parameters.items():
        if _is_group_of_options(parameter):
            arguments[name] = _call(parameter.annotation, given)
        elif get_origin(_type_of(parameter)) is list:  # Click gives a tuple, which may be empty.
            arguments[name] = list(given[name]) or None
        else:
            arguments[name] = given[name]
    return function(**arguments)


def _parameters(function: Callable[..., Any]) -> Iterator[click.Parameter]:
    for parameter in signature(function).parameters.values():
        yield from _parameters(parameter.annotation) if _is_group_of_options(parameter) else [_parameter(parameter)]


def _is_group_of_options(parameter: Parameter) -> bool:
    return is_dataclass(parameter.annotation)


def _parameter(parameter: Parameter) -> click.Parameter:
    name, value_type = parameter.name, _type_of(parameter)
    marker: Argument | Option = get_args(parameter.annotation)[1]
    is_list = get_origin(value_type) is list
    settings = {
        "type": _click_type(get_args(value_type)[0] if is_list else value_type),
        "metavar": marker.metavar,
        "help": marker.help,
        "required": parameter.default is Parameter.empty,
    }
    if parameter.default not in (Parameter.empty, None):
        settings["default"] = parameter.default
    if isinstance(marker, Argument):
        return click.Argument([name], nargs=-1 if is_list else 1, **settings)
    return click.Option(
        [marker.flag or f"--{name.replace('_', '-')}", name],
        is_flag=value_type is bool or None,
        multiple=is_list,
        envvar=marker.envvar,
        show_envvar=True,
        show_default=parameter.default != "",
        **settings,
    )


def _type_of(parameter: Parameter) -> Any:
    """The type of a parameter's value where one is given: `int` for `Annotated[int | None, ...]`."""
    value_type = get_args(parameter.annotation)[0]
    return get_args(value_type)[0] if NoneType in get_args(value_type) else value_type


def _click_type(value_type: Any) -> Any:
    if get_origin(value_type) is Literal:
        return click.Choice(get_args(value_type))
    return get_args(value_type) if get_origin(value_type) is tuple else _TYPES.get(value_type, value_type)
