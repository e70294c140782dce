"""Compilation settings, and the BLAS and LAPACK routines that compiled code calls."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import llvmlite.binding
import numba
import numpy as np
import platformdirs
from numba.core import cgutils
from numba.extending import get_cython_function_address, intrinsic

Array = np.ndarray
Index = int | np.int64  # A plain constant would make numba compile the function once more, for that value.

# Sums may be reordered, so that they vectorise. Infinity keeps its meaning: it marks an impossible step.
OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}

# numba only notices edits to an entry point's own file, so the folder is named after every file of the kernel.
SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
CACHE = platformdirs.user_cache_path("minijudge", appauthor=False) / hashlib.sha256(SOURCES).hexdigest()[:16]


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only other compiled code calls."""
    options: dict[str, Any] = {**OPTIONS, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """The same, for a short function that takes the problem. Passing its hundred-odd words can outlast the work."""
    options: dict[str, Any] = {**OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(**options)(function))


def entry_point[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code in the user's cache folder."""
    config: Any = numba.config
    usual = config.CACHE_DIR
    config.CACHE_DIR = usual or str(CACHE)
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **OPTIONS)(function))
    finally:
        config.CACHE_DIR = usual


def _routine(library: str, name: str, arguments: int) -> Any:
    # Linking by name, not by address, is what lets the callers be cached.
    symbol = f"minijudge_{name}"
    llvmlite.binding.add_symbol(symbol, get_cython_function_address(f"scipy.linalg.cython_{library}", name))
    return numba.types.ExternalFunction(symbol, numba.types.void(*[numba.types.voidptr] * arguments))


def _pointer_to(_typing: Any, value: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitcast(cgutils.alloca_once_value(builder, arguments[0]), cgutils.voidptr_t)

    return numba.types.voidptr(value), generate


def _without_owners(_typing: Any, fields: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        values = cgutils.unpack_tuple(builder, arguments[0])
        for index, kind in enumerate(fields):
            if isinstance(kind, numba.types.Array):
                array = context.make_array(kind)(context, builder, values[index])
                array.meminfo = cgutils.get_null_value(array.meminfo.type)
                values[index] = array._getvalue()
        return context.make_tuple(builder, fields, values)

    return fields(fields), generate


# The same tuple, with arrays whose references aren't counted. Counting them at every call took half of a small fit's
# time. It is safe for an entry point's argument, which Python keeps alive, as long as no part of it is returned.
borrowed: Any = intrinsic(_without_owners)
_ref: Any = intrinsic(_pointer_to)
_dsyrk = _routine("blas", "dsyrk", 10)
_dgemm = _routine("blas", "dgemm", 13)
_dpotrf = _routine("lapack", "dpotrf", 5)
_dpotrs = _routine("lapack", "dpotrs", 8)
_dpotri = _routine("lapack", "dpotri", 5)

# Fortran reads our row-major arrays as their transposes: its upper triangle is our lower one.
_UPPER = np.uint8(ord("U"))
_PLAIN = np.uint8(ord("N"))
_TRANSPOSED = np.uint8(ord("T"))


@compiled
def mirror(square: Array) -> None:
    """Copy the lower triangle over the upper."""
    for row in range(len(square)):
        for column in range(row):
            square[column, row] = square[row, column]


@compiled
def subtract_gram(matrix: Array, start: int, width: int, square: Array) -> None:
    """square −= part partᵀ in the lower triangle, where the part is some adjacent columns of the matrix."""
    if matrix.size:
        size = _ref(np.int32(len(matrix)))
        stride = _ref(np.int32(matrix.shape[1]))
        part = matrix[0, start:].ctypes
        _dsyrk(_ref(_UPPER), _ref(_TRANSPOSED), size, _ref(np.int32(width)), _ref(-1.0), part, stride, _ref(1.0),
               square.ctypes, size)  # fmt: skip


@compiled
def multiply_into(square: Array, matrix: Array, start: Index, width: int, out: Array) -> None:
    """out = square · matrix, in some adjacent columns."""
    if out.size:
        size = _ref(np.int32(len(matrix)))
        stride = _ref(np.int32(matrix.shape[1]))
        part = matrix[0, start:].ctypes
        _dgemm(_ref(_PLAIN), _ref(_PLAIN), _ref(np.int32(width)), size, size, _ref(1.0), part, stride, square.ctypes,
               size, _ref(0.0), out[0, start:].ctypes, stride)  # fmt: skip


@compiled
def cholesky(square: Array) -> float:
    """Factorise in place. Returns half the log determinant, or infinity if the matrix isn't positive definite."""
    half_log_determinant = 0.0
    if square.size:
        size = _ref(np.int32(len(square)))
        status = np.zeros(1, np.int32)
        _dpotrf(_ref(_UPPER), size, square.ctypes, size, status.ctypes)
        if status[0]:
            return np.inf
        for index in range(len(square)):
            half_log_determinant += np.log(square[index, index])
    return half_log_determinant


@compiled
def cholesky_solve(factor: Array, vector: Array) -> None:
    """Solve in place."""
    if factor.size:
        size = _ref(np.int32(len(factor)))
        _dpotrs(_ref(_UPPER), size, _ref(np.int32(1)), factor.ctypes, size, vector.ctypes, size, _ref(np.int32(0)))


@compiled
def cholesky_invert(factor: Array) -> None:
    """Replace a factor by the inverse of the matrix that it came from."""
    if factor.size:
        size = _ref(np.int32(len(factor)))
        _dpotri(_ref(_UPPER), size, factor.ctypes, size, _ref(np.int32(0)))
        mirror(factor)
