"""The public surface, a line for each name. Run this file to record it for a release."""

import enum
import importlib
import inspect

import click

import slidepuzzle
from slidepuzzle.cli import main

MODULES = [
    "slidepuzzle",
    *(f"slidepuzzle.{n}" for n in ("games", "grid", "heuristics", "lab", "parity", "render", "cli.progress")),
]


def parameters(name, function):
    """Positional ones are pinned with their place; required ones are marked."""
    named = [p for p in inspect.signature(function).parameters.values() if p.name not in ("self", "cls")]
    for place, parameter in enumerate(named):
        position = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
        yield f"{name}({parameter.name}){position}"
        if parameter.default is not parameter.empty:
            yield f"{name}({parameter.name}) is optional"


def members(name, cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("slidepuzzle")]
    made_by_users = not issubclass(cls, enum.Enum | slidepuzzle.Job)
    if made_by_users and any("__init__" in vars(base) for base in own):
        yield from parameters(name, cls.__init__)
    for member in sorted({n for base in own for n in [*vars(base), *inspect.get_annotations(base)]}):
        if not member.startswith("_"):
            yield f"{name}.{member}"
            if inspect.isroutine(value := getattr(cls, member, None)):
                yield from parameters(f"{name}.{member}", value)


def flags(name, command):
    yield name
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            yield from (f"{name} {flag}" for flag in parameter.opts + parameter.secondary_opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from flags(f"{name} {child}", command.get_command(context, child))


def surface():
    for module in map(importlib.import_module, MODULES):
        for short in module.__all__:
            name, value = (
                f"{module.__name__}.{short}".replace(slidepuzzle.__name__, "sp", 1),
                getattr(module, short),
            )
            yield name
            if inspect.isclass(value) and value.__module__.startswith("slidepuzzle"):
                yield from members(name, value)
            elif inspect.isfunction(value):
                yield from parameters(name, value)
    yield from flags("$ slidepuzzle", main)


if __name__ == "__main__":
    print("\n".join(surface()))
