"""Cancer driver modules and pathways that survive a change of parameters, network or chance."""

from . import _core
from ._commands import evaluate, interactions, read_results, run
from ._core import InputError
from ._results import PartialResultsWarning, Results

__all__ = ["InputError", "PartialResultsWarning", "Results", "evaluate", "interactions", "read_results", "run"]
__version__ = _core.version
