"""The package's functions, each of which runs one of the program's commands."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core
from ._arguments import Argument, CommandArguments, PathArgument, convert_arguments, declare_keywords, is_list, to_list
from ._frames import is_pandas_table, make_frame
from ._library import call_library
from ._results import Results

if TYPE_CHECKING:
    import pandas as pd

# The directories of interrupted runs without `output`, by their arguments. Those that remain are removed at exit.
_interrupted_runs: dict[tuple[str, str, bytes], tempfile.TemporaryDirectory[str]] = {}


@declare_keywords("run")
def run(
    sweep: PathArgument | None = None, *, output: PathArgument | None = None, quiet: bool = False, **options: Argument
) -> Results:
    """Runs a sweep in this process, like `driversweep run`.

    Ctrl-C saves the finished tasks and raises KeyboardInterrupt; the same call then resumes.

    Args:
        sweep: A sweep file. The keyword arguments override its keys.
        output: The results file. Without one, the results last as long as the returned object.
        quiet: If true, the audit, the notes and the progress are not printed to `sys.stderr`.

    Raises:
        InputError: An argument or an input is invalid.
        RuntimeError: A task failed, or the results could not be written.
    """
    with convert_arguments("run", options | {"sweep": sweep}) as arguments:
        if output is not None:
            path = Path(output).expanduser().absolute()
            return Results(path, _run_sweep(arguments, path, quiet))
        sweep_text = Path(sweep).read_bytes() if sweep is not None and os.path.isfile(sweep) else b""
        key = (os.getcwd(), arguments.get_identity(), sweep_text)
        if key in _interrupted_runs:
            try:
                return _run_in_temporary_directory(arguments, key, quiet)
            except _core.InputError:
                pass  # An input has changed since the interruption, so the run starts again.
        return _run_in_temporary_directory(arguments, key, quiet)


def _run_sweep(arguments: CommandArguments, output: Path, quiet: bool) -> str:
    """Returns the summary."""
    arguments.add_argument("output", output)
    return call_library(lambda: _core.run_command("run", arguments.values), quiet)[1]


def _run_in_temporary_directory(arguments: CommandArguments, key: tuple[str, str, bytes], quiet: bool) -> Results:
    directory = _interrupted_runs.pop(key, None) or tempfile.TemporaryDirectory(
        prefix="driversweep-", ignore_cleanup_errors=True
    )
    path = Path(directory.name, "results.h5").absolute()
    try:
        return Results(path, _run_sweep(arguments, path, quiet), is_temporary=True)
    except KeyboardInterrupt:
        _interrupted_runs[key] = directory
        raise
    finally:
        if _interrupted_runs.get(key) is not directory:
            directory.cleanup()


def read_results(path: PathArgument) -> Results:
    """Opens a results file. For a sweep that is running or was stopped, it warns and gives the tasks saved so far.

    Raises:
        InputError: `path` holds no results, or is damaged.
    """
    return Results(Path(path).expanduser().absolute())


@declare_keywords("evaluate")
def evaluate(
    modules: PathArgument | Iterable[Any],
    sweep: PathArgument | None = None,
    *,
    table: str = "modules",
    quiet: bool = False,
    **options: Argument,
) -> pd.DataFrame:
    """Scores the given gene sets and, with `replicates`, tests them, like `driversweep evaluate`.

    Args:
        modules: A list of genes, a list or dictionary of such lists, a DataFrame of `module` and `genes`, or a path.
        sweep: A sweep file. The keyword arguments override its keys.
        table: The table to return, such as `modules`, `points` or `survival`.
        quiet: If true, the audit, the notes and the progress are not printed to `sys.stderr`.

    Raises:
        InputError: An argument or an input is invalid.
    """
    if is_list(modules) and not (is_pandas_table(modules) and modules.ndim == 2):
        items = to_list(modules)
        # A string with spaces is a cell of the column `genes`.
        are_sets = any(is_list(item) or " " in str(item).strip() for item in items)
        gene_sets = [item.split() if isinstance(item, str) else item for item in items] if are_sets else [items]
        modules = {f"module_{number}": genes for number, genes in enumerate(gene_sets, 1)}
    return _compute_table("evaluate", options | {"modules": modules, "sweep": sweep, "table": table}, table, quiet)


@declare_keywords("interactions")
def interactions(sweep: PathArgument | None = None, *, quiet: bool = False, **options: Argument) -> pd.DataFrame:
    """Tests pairs of genes for mutual exclusivity and co-occurrence, like `driversweep interactions`.

    Args:
        sweep: A sweep file. The keyword arguments override its keys.
        quiet: If true, the audit, the notes and the progress are not printed to `sys.stderr`.

    Raises:
        InputError: An argument or an input is invalid.
    """
    return _compute_table("interactions", options | {"sweep": sweep}, "interactions", quiet)


def _compute_table(command: str, options: Mapping[str, object], table: str, quiet: bool) -> pd.DataFrame:
    with convert_arguments(command, options) as arguments:
        tables, _ = call_library(lambda: _core.compute_tables(command, arguments.values), quiet)
        if table not in tables:
            raise _core.InputError(f"these inputs give no table {table}; they give {', '.join(tables)}")
    return make_frame(tables[table])
