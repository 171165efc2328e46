"""Converts between DataFrames and the library's tables. pandas is slow to import, so it is imported on first use."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, TypeGuard

from . import _core

if TYPE_CHECKING:
    import pandas as pd

# An edge list has up to this many columns, and a matrix more.
MAX_EDGE_COLUMN_COUNT = 3


def is_pandas_table(value: object) -> TypeGuard[pd.DataFrame | pd.Series[Any]]:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, (pandas.DataFrame, pandas.Series))


def make_frame(columns: _core._Columns) -> pd.DataFrame:
    """An integer column with missing cells gets pandas' nullable Int64."""
    import pandas as pd

    arrays: dict[str, Any] = dict(columns)
    for name, cells in arrays.items():
        if isinstance(cells, list):
            arrays[name] = pd.Series(cells, dtype=None if cells else object)
        elif cells.dtype.kind == "i" and (is_missing := cells == _core.missing_integer).any():
            arrays[name] = pd.arrays.IntegerArray(cells, is_missing)
    return pd.DataFrame(arrays, copy=False)


def write_row(file: BinaryIO, cells: Sequence[object]) -> None:
    _core.write_columns(file.write, [[cell] for cell in cells], 1, _format_cell)


def write_names(file: BinaryIO, names: Sequence[object]) -> None:
    _core.write_columns(file.write, [list(names)], len(names), _format_cell)


def write_frame(file: BinaryIO, table: pd.DataFrame | pd.Series[Any]) -> None:
    """Writes `table` as TSV, with the levels of its index that hold labels."""
    import pandas as pd

    frame = table.to_frame() if isinstance(table, pd.Series) else table
    if frame.columns.nlevels > 1:
        raise TypeError(f"the DataFrame has {frame.columns.nlevels} levels of column names; give one level")
    labels = _select_index_levels(frame)
    header = [*(level.name for level in labels), *frame.columns]
    # read_csv(header=None) numbers the columns, and the name of a plain list is no header that a reader knows.
    has_numbered_columns = frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    if frame is table:
        has_header = bool(labels) or not has_numbered_columns
    else:
        has_header = bool(labels) and not has_numbered_columns
        header[0] = header[0] or "name"
    if has_header:
        write_row(file, header)
    columns = [*map(_get_cells, labels), *(_get_cells(column) for _, column in frame.items())]
    _core.write_columns(file.write, columns, len(frame), _format_cell)


def _select_index_levels(frame: pd.DataFrame) -> list[pd.Index[Any]]:
    """Omits a level that repeats a column, and unnamed integers, which are row numbers unless they label a matrix."""
    import pandas as pd

    is_matrix = frame.shape[1] > MAX_EDGE_COLUMN_COUNT and all(dtype.kind in "biuf" for dtype in frame.dtypes)
    has_integer_labels = is_matrix and not frame.index.equals(pd.RangeIndex(len(frame)))
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    return [
        level
        for level in levels
        if (level.dtype.kind not in "iu" or has_integer_labels if level.name is None else level.name not in frame)
    ]


def _get_cells(column: pd.Index[Any] | pd.Series[Any]) -> object:
    """Returns a column as `_core.write_columns` takes it."""
    import numpy as np

    dtype = getattr(column.dtype, "numpy_dtype", column.dtype)
    if isinstance(dtype, np.dtype) and dtype.kind == "f":
        # Widening would turn a float32 confidence of 0.7 into 0.699999988.
        real_type = np.float32 if dtype.itemsize <= 4 else np.float64
        return np.ascontiguousarray(column.to_numpy(dtype=real_type, na_value=np.nan))
    if isinstance(column.dtype, np.dtype) and np.can_cast(column.dtype, np.int64) and column.dtype.kind != "b":
        return np.ascontiguousarray(column, dtype=np.int64)
    return np.ascontiguousarray(column.array, dtype=object)


def _format_cell(cell: object) -> str:
    if isinstance(cell, int):
        return str(cell)
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, Collection) and not isinstance(cell, str):
        items = [_format_cell(item) for item in cell]
        return " ".join(sorted(items) if isinstance(cell, (set, frozenset)) else items)
    pandas = sys.modules.get("pandas")
    return "" if pandas is not None and pandas.isna(cell) else str(cell)
