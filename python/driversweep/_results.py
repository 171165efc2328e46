"""The tables of a results file."""

from __future__ import annotations

import os
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from . import _core
from ._arguments import Argument, PathArgument, convert_arguments, declare_keywords, format_conditions
from ._frames import make_frame
from ._library import call_library, close_file

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


class PartialResultsWarning(UserWarning):
    """The sweep is still running, was stopped, or has failed tasks."""


class Results:
    """The results of a sweep. Each table of `driversweep export` is an attribute, and is read on first access.

    `run` and `read_results` create it. The tables do not change if a later run replaces the file.
    """

    #: None if `run` had no `output`.
    path: Path | None

    def __init__(self, path: Path, summary: str | None = None, is_temporary: bool = False) -> None:
        """If `is_temporary`, the caller removes `path`, and the data lasts while this object holds the file open."""
        self.path = None if is_temporary else path
        self._summary = summary
        self._frames: dict[str, pd.DataFrame] = {}
        self._file, _ = call_library(lambda: _core.ResultsFile(os.fsencode(path)))
        self._finalizers: list[weakref.finalize[..., Results]] = [weakref.finalize(self, close_file, self._file)]
        if is_temporary:
            self._descriptor = os.open(path, os.O_RDONLY)
            self._finalizers.append(weakref.finalize(self, os.close, self._descriptor))
        if self._file.partial_warning:
            warnings.warn(self._file.partial_warning, PartialResultsWarning, stacklevel=3)

    @property
    def table_names(self) -> list[str]:
        """The tables that `driversweep export` lists."""
        return self._call_file(self._file.list_tables)

    @property
    def summary(self) -> str:
        """The findings, as `driversweep run` prints them."""
        if self._summary is None:
            self._summary = self._call_file(self._file.format_summary)
        return self._summary

    def read_table(self, name: str, /, **where: Argument) -> pd.DataFrame:
        """Reads the rows that match `where`, such as `k_total=100`, `beta=[0.3, 0.4]` or `genes="TP53"`."""
        conditions = [os.fsencode(condition) for condition in format_conditions(where)]
        return make_frame(self._call_file(lambda: self._file.read_table(name, conditions)))

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._frames:
            self._frames[name] = self.read_table(name)
        return self._frames[name]

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except _core.InputError as error:
            # An error in a table that exists, such as a damaged file, must not look like a missing attribute.
            if name in self.table_names:
                raise
            raise AttributeError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self.table_names)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(self.table_names if self._is_open() else [])]

    def __repr__(self) -> str:
        return f"{self.summary}\nTables: {', '.join(self.table_names)}" if self._is_open() else "<closed Results>"

    def save(self, path: PathArgument) -> None:
        """Writes the results of a run without `output` to `path`, which must not exist."""
        self._require_open()
        if self.path is not None:
            raise ValueError(f"these results are already saved as {self.path}")
        with open(f"/proc/self/fd/{self._descriptor}", "rb") as source, Path(path).expanduser().open("xb") as target:
            shutil.copyfileobj(source, target)

    @declare_keywords("report")
    def write_report(self, output: PathArgument, **options: Argument) -> None:
        """Writes the results as one web page, like `driversweep report`."""
        self._run_command("report", output, options)

    @declare_keywords("plot")
    def write_plot(self, figure: str, output: PathArgument, **options: Argument) -> None:
        """Writes one of the report's figures as SVG, PDF or PNG, like `driversweep plot`."""
        self._run_command("plot", output, options | {"figure": figure})

    def close(self) -> None:
        """Closes the file, as garbage collection does. The DataFrames already read stay valid."""
        for finalizer in self._finalizers:
            finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _is_open(self) -> bool:
        return self._finalizers[0].alive

    def _require_open(self) -> None:
        if not self._is_open():
            raise ValueError("these results are closed")

    def _call_file(self, function: Callable[[], T]) -> T:
        self._require_open()
        return call_library(function)[0]

    @contextmanager
    def _provide_path(self) -> Iterator[Path]:
        if self.path is not None:
            yield self.path
            return
        with tempfile.TemporaryDirectory(prefix="driversweep-") as directory:
            self.save(path := Path(directory, "results.h5"))
            yield path

    def _run_command(self, command: str, output: PathArgument, options: dict[str, Argument]) -> None:
        with self._provide_path() as path:
            with convert_arguments(
                command, options | {"results": path, "output": Path(output).expanduser()}
            ) as arguments:
                call_library(lambda: _core.run_command(command, arguments.values))
