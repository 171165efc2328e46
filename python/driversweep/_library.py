"""Calls into the library, which runs on a worker thread so that the caller's can print progress and handle signals."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from . import _core

T = TypeVar("T")

POLL_SECONDS = 0.05

# HDF5, PETSc and the standard streams are process-wide, so one call runs at a time.
_lock = threading.Lock()
_files_to_close: deque[_core.ResultsFile] = deque()


def call_library(function: Callable[[], T], quiet: bool = False) -> tuple[T, str]:
    """Returns the result of `function` and its standard output. Its standard error goes to `sys.stderr`.

    An exception on the caller's thread, such as KeyboardInterrupt, cancels the call and is raised once that has ended.
    A second one is raised at once, and the call then ends in the background.
    """
    context = _core.CallContext()
    future: Future[T] = Future()

    def execute_call() -> None:
        with _lock:
            if not future.set_running_or_notify_cancel():
                return
            try:
                future.set_result(_call_in_context(function, context))
            except BaseException as error:
                future.set_exception(error)
        _close_pending_files()

    def forward_messages() -> None:
        messages = context.take_messages()
        if messages and not quiet and sys.stderr is not None:
            print(messages, end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=execute_call, name="driversweep")
    try:
        thread.start()
        while not wait([future], POLL_SECONDS).done:
            forward_messages()
    except BaseException:
        context.cancel()
        if not future.cancel():
            wait([future])
        raise
    finally:
        forward_messages()
    thread.join()
    return future.result(), context.take_output()


def _call_in_context(function: Callable[[], T], context: _core.CallContext) -> T:
    context.activate()
    try:
        return function()
    finally:
        context.deactivate()


def close_file(file: _core.ResultsFile) -> None:
    """Closes `file` now, or after the running call. It never blocks, since the garbage collector calls it."""
    _files_to_close.append(file)
    _close_pending_files()


def _close_pending_files() -> None:
    if _files_to_close and _lock.acquire(blocking=False):
        try:
            while _files_to_close:
                _files_to_close.pop().close()
        finally:
            _lock.release()


def _reset_lock() -> None:
    global _lock
    _lock = threading.Lock()


os.register_at_fork(after_in_child=_reset_lock)
