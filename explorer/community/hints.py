"""Two hints to the compiler and the processor, for which Numba has no functions."""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

intrinsic: Any = extending.intrinsic  # its annotation keeps the parameter that callers leave out


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """In a kernel, `prefetch(array, index)` starts to load that item. Any index is safe.

    A pass over ten million edges mostly waits for scattered reads; this halves its time.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        items = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(items, [arguments[1]]), cgutils.voidptr_t)
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to read, keep close, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, *flags])
        return context.get_dummy_value()

    return types.void(array, types.uint64), generate


@intrinsic
def short_loop(_: Any) -> Any:
    """In a kernel, `short_loop()` keeps the loop around it from being unrolled.

    Most vertices have few edges, and then the branches that unrolling adds cost a quarter more.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        nothing = builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        nothing.attributes.add("convergent")  # which LLVM may not copy into a remainder loop
        return context.get_dummy_value()

    return types.void(), generate
