"""Lets Numba compile the hard bot's own reasoning, so that fitting sees exactly what the bot sees."""

import inspect

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.runtime import nrtdynmod
from numba.extending import overload, register_jitable

from benchmarks.bots import styles
from gofish.domain.bots import notes
from gofish.domain.bots.hard import candidates, features, habits, odds, position

# A negative change counts from the end, as it does in any array.
_TABLES = np.array([list(notes.table_for(change)) for change in (*range(256), -2, -1)], np.uint8)


@overload(notes.recount)
def _recount(notes, start, stop, change):
    def by_loop(notes, start, stop, change):
        for cell in range(start, stop):
            notes[cell] = _TABLES[change, notes[cell]]

    return by_loop


@overload(float)
def _float(truth):
    return (lambda truth: 1.0 if truth else 0.0) if isinstance(truth, types.Boolean) else None


def _plain_reference_count(module, op, ordering):
    """There is one thread, and Numba's atomic reference counts would take most of its time."""
    word = ir.IntType(64)
    function = ir.Function(module, ir.FunctionType(word, [word.as_pointer()]), name=f"nrt_atomic_{op}")
    builder = ir.IRBuilder(function.append_basic_block())
    count = getattr(builder, op)(builder.load(function.args[0]), word(1))
    builder.store(count, function.args[0])
    builder.ret(count)
    return function


def make_compilable() -> None:
    nrtdynmod._define_atomic_inc_dec = _plain_reference_count
    for module in (notes, position, habits, odds, features, candidates, styles):
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and function is not notes.recount:
                register_jitable(error_model="numpy", forceinline=True)(function)
