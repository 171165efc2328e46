"""Converts keyword arguments to the values of a command's declared options."""

from __future__ import annotations

import difflib
import functools
import inspect
import json
import keyword
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, SupportsFloat, TypeAlias, TypeGuard, TypeVar

from . import _core
from ._frames import is_pandas_table, write_frame, write_names, write_row

PathArgument: TypeAlias = str | os.PathLike[str]
#: A path, a number, a flag, a DataFrame, or a list or dictionary of these. None leaves the option unset.
Argument: TypeAlias = PathArgument | SupportsFloat | Iterable[Any] | None
Function = TypeVar("Function", bound=Callable[..., object])


@functools.cache
def get_options(command: str) -> dict[str, _core.Option]:
    """Maps keywords to options: `k_total` to --k-total, `lambda_` to --lambda, `sweep` to SWEEP.toml."""
    options = {}
    for option in _core.list_options(command):
        name = option.name.lstrip("-").partition(".")[0].replace("-", "_").lower()
        options[name + "_" if keyword.iskeyword(name) else name] = option
    return options


def declare_keywords(command: str) -> Callable[[Function], Function]:
    """Returns a decorator that lists the options of `command` in a function's signature and docstring."""

    def add_keywords(function: Function) -> Function:
        signature = inspect.signature(function)
        *parameters, _ = signature.parameters.values()
        lines = [inspect.cleandoc(function.__doc__ or ""), "", "Other keyword arguments:"]
        for name, option in get_options(command).items():
            if name not in signature.parameters and not option.is_positional:
                parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None))
                lines.append(f"    {name}: " + option.description.replace("\n", "\n        "))
        function.__doc__ = "\n".join(lines)
        setattr(function, "__signature__", signature.replace(parameters=parameters))
        return function

    return add_keywords


def is_path(value: object) -> TypeGuard[PathArgument]:
    return isinstance(value, (str, os.PathLike))


def is_list(value: object) -> TypeGuard[Iterable[Any]]:
    is_scalar = isinstance(value, (str, bytes)) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar and not isinstance(value, Mapping)


def to_list(value: object) -> list[Any]:
    """Sorts a set, whose order differs between processes."""
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=str)
    return list(value) if is_list(value) else [value]


def format_scalar(name: str, value: object) -> str:
    if is_path(value):
        return os.fspath(value)
    if not isinstance(value, SupportsFloat) or is_list(value):
        raise TypeError(f"{name} holds a value of type {type(value).__name__}; give a string, a path or a number")
    return str(value).lower()


def format_conditions(conditions: Mapping[str, object]) -> list[str]:
    """Returns COLUMN=VALUE for each value. None selects the empty cells."""
    for column, values in conditions.items():
        if is_list(values) and not isinstance(values, Iterator) and not to_list(values):
            raise _core.InputError(f"{column} is empty; give at least one value")
    return [
        f"{column}={'' if value is None else format_scalar(column, value)}"
        for column, values in conditions.items()
        for value in to_list(values)
    ]


@contextmanager
def convert_arguments(command: str, arguments: Mapping[str, object]) -> Iterator[CommandArguments]:
    """On exit, removes the files that hold the arguments' data, and rewrites an error in terms of keywords."""
    converted = CommandArguments(command)
    try:
        for name, value in arguments.items():
            converted.add_argument(name, value)
        yield converted
    except _core.InputError as error:
        raise _core.InputError(converted.translate_message(str(error))) from None
    finally:
        converted.remove_files()


class CommandArguments:
    """The values of a command's options. Data is passed as temporary files, so that the library's readers parse it."""

    def __init__(self, command: str) -> None:
        self.values: dict[str, list[bytes]] = {}
        self._options = get_options(command)
        self._directory: tempfile.TemporaryDirectory[str] | None = None
        self._labels_by_path: dict[str, str] = {}

    def add_argument(self, name: str, value: object) -> None:
        option = self._options.get(name)
        if option is None:
            suggestions = difflib.get_close_matches(name, self._options, 1)
            hint = f"; did you mean {suggestions[0]!r}?" if suggestions else ""
            raise TypeError(f"unexpected keyword argument {name!r}{hint}")
        if value is None:
            return
        if option.is_flag:
            if value not in (True, False):
                raise TypeError(f"{name} is {value!r}; give True or False")
            texts = ["true"] if value else []
        elif not (texts := self._format_values(name, option, value)) and not isinstance(value, Mapping):
            raise _core.InputError(f"{name} is empty; give at least one value, or None")
        if any("\0" in text for text in texts):
            raise _core.InputError(f"{name} holds a NUL character")
        if texts:
            self.values[option.name] = [os.fsencode(text) for text in texts]

    def get_identity(self) -> str:
        """Returns text that is equal for equal arguments, whatever the content of their temporary files."""
        text = repr(sorted(self.values.items()))
        return text.replace(os.path.basename(self._directory.name), "") if self._directory else text

    def translate_message(self, message: str) -> str:
        for path, label in self._labels_by_path.items():
            message = message.replace(path, label)
        keywords = {option.name: f"`{name}`" for name, option in self._options.items()}
        return re.sub(r"(?<![^\s(])--[a-z-]+", lambda match: keywords.get(match[0], match[0]), message)

    def remove_files(self) -> None:
        if self._directory:
            self._directory.cleanup()

    def _format_values(self, name: str, option: _core.Option, value: object) -> list[str]:
        takes_files = "FILE" in option.placeholder or option.is_positional
        if isinstance(value, Mapping) and "=" in option.placeholder:
            if option.placeholder == "KEY=VALUE":
                return [f"{key}={self._format_toml(str(key), item)}" for key, item in value.items()]
            if not takes_files:
                return format_conditions(value)
            # Lists of genes are the sets of one collection, not collections.
            if name != "gene_sets" or any(not is_list(item) or is_pandas_table(item) for item in value.values()):
                return [self._format_named_file(name, str(key), item) for key, item in value.items()]
        if not takes_files:
            return [format_scalar(name, item) for item in to_list(value)]
        if not option.takes_several_values or is_pandas_table(value) or not is_list(value):
            return [self._get_path(name, value)]
        items = to_list(value)
        if not all(item is None or is_path(item) or is_pandas_table(item) for item in items):
            raise TypeError(f"{name} is a list of files; give paths or DataFrames in it")
        return ["" if item is None else self._get_path(name, item) for item in items]

    def _format_named_file(self, name: str, key: str, value: object) -> str:
        if not key or "=" in key or "/" in key:
            raise _core.InputError(f"{name} has the key {key!r}; give a name without = or /")
        return f"{key}={self._get_path(name, value)}"

    def _format_toml(self, key: str, value: object) -> str:
        if is_path(value) or is_pandas_table(value):
            return json.dumps(self._get_path(key, value), ensure_ascii=False)
        if isinstance(value, Mapping):
            members = (f"{json.dumps(str(name))} = {self._format_toml(key, item)}" for name, item in value.items())
            return f"{{{', '.join(members)}}}"
        if is_list(value):
            return f"[{', '.join(self._format_toml(key, item) for item in to_list(value))}]"
        return '""' if value is None else format_scalar(key, value)

    def _get_path(self, name: str, value: object) -> str:
        """Returns `value` if it is a path, or else the path of a new file that holds it."""
        if is_path(value):
            return os.fspath(value)
        if not is_list(value) and not isinstance(value, Mapping) or hasattr(value, "read"):
            raise TypeError(f"{name} is of type {type(value).__name__}; give a path, a DataFrame or a list of names")
        self._directory = self._directory or tempfile.TemporaryDirectory(prefix="driversweep-")
        # The file's stem is the default name of a network or a reference.
        path = Path(self._directory.name, str(len(self._labels_by_path)), re.sub(r"\W", "_", name) + ".tsv").absolute()
        path.parent.mkdir()
        self._labels_by_path[str(path)] = f"<{name}>"
        with path.open("wb") as file:
            if is_pandas_table(value):
                write_frame(file, value)
            elif isinstance(value, Mapping):
                for set_name, genes in value.items():
                    if not is_list(genes):
                        raise TypeError(f"{name}[{set_name!r}] is of type {type(genes).__name__}; give a list of genes")
                    write_row(file, [set_name, "gene set", *to_list(genes)])
            else:
                names = to_list(value)
                if any(map(is_list, names)):
                    raise TypeError(f"{name} holds lists; give a list of names, or a DataFrame")
                write_names(file, names)
        return str(path)
