"""The two decorators behind all compiled code: `compiled` for a rule, `entry` for a door from Python.

Plain `njit` optimizes each function and turns it into machine code together with everything that it calls, once for
every mix of integer widths and constants that it is called with. A game is hundreds of small functions, so that
would take minutes. Here a `compiled` function is only translated, once, and an `entry` optimizes the whole program.

In both, reference counting is off, so nothing can be allocated; an index is never negative; division by zero is not
checked; and integer arguments arrive as int64.
"""

import functools
import inspect
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from llvmlite.binding import Linkage
from numba.core import codegen, compiler, compiler_machinery, errors, ir, registry, typed_passes, types
from numba.core.typing import templates

from balancer.kernel import native_types  # noqa: F401  (teaches numba our types)
from balancer.kernel.machine_code import MachineCode

F = TypeVar("F", bound=Callable[..., Any])

OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(compiler_machinery.FunctionPass):
    """Drops counting from an array's end, which costs a test at every access and hides -1 from bounds checks."""

    _name = "balancer_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, call in list(state.calltypes.items()):
            indexes = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
            if indexes and isinstance(call.args[0], types.Array):
                del state.calltypes[node]
                state.calltypes[node] = call.replace(args=(call.args[0], _unsigned(call.args[1]), *call.args[2:]))
        return True


class _Part(codegen.JITCodeLibrary):
    """Code that is only ever linked into an entry."""

    callees: tuple[Any, ...] = ()

    def add_linking_library(self, library: Any) -> None:
        """Left to the entry, or every part would hold a copy of all the code beneath it."""
        self.callees += (library,)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Program(codegen.JITCodeLibrary):
    """An entry with its parts. Making them private lets LLVM inline freely, and keeps two games' symbols apart."""

    has_short_loops = False

    def finalize(self) -> None:
        """Callers are linked before their callees, since the linker drops what nothing yet refers to."""
        reached: dict[Any, None] = {}

        def visit(libraries: Any) -> None:
            for library in libraries:
                if library not in reached:
                    visit(getattr(library, "callees", ()))
                    reached[library] = None

        visit(self._linking_libraries)
        self._linking_libraries[:] = reversed(reached)
        # LLVM would turn some conditional moves back into branches, which dice make unpredictable.
        binding.set_option("", "-x86-cmov-converter=false")
        try:
            super().finalize()
        finally:
            binding.set_option("", "-x86-cmov-converter=true")

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        if not self.has_short_loops:
            super()._optimize_final_module()
            return
        tuning = binding.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = tuning.slp_vectorization = False
        builder = binding.create_pass_builder(self.codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _Pipeline(compiler.Compiler):
    def define_pipelines(self) -> Any:
        if self.state.library is None:
            self.state.library = _Program(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
            self.state.library.enable_object_caching()
            self.state.library.has_short_loops = hasattr(self.state.func_id.func, "has_short_loops")
            if notice := getattr(self.state.func_id.func, "notice", None):
                logging.getLogger("balancer").warning(notice)
        (passes,) = super().define_pipelines()
        passes.add_pass_after(_UnsignedIndices, typed_passes.InlineOverloads)
        passes.finalize()
        return [passes]


def _dispatcher(function: Callable[..., Any]) -> Any:
    return numba.njit(function, nogil=True, pipeline_class=_Pipeline, **OPTIONS)


def _widened(argument: Any) -> Any:
    argument = types.unliteral(argument)
    return types.int64 if isinstance(argument, types.Integer) and argument != types.uint64 else argument


def _register(function: F, *, inline: bool) -> F:
    target = registry.cpu_target
    from_python = functools.cache(lambda: _dispatcher(function))

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        return from_python()(*arguments)

    @functools.cache
    def translate(arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        target.options.parse_as_flags(flags, {**OPTIONS, "nopython": True, "forceinline": inline})
        flags.no_compile = flags.no_cpython_wrapper = True
        library = _Part(target.target_context.codegen(), function.__qualname__)
        contexts = target.typing_context, target.target_context
        try:
            return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, library, _Pipeline)
        except errors.NumbaError as error:
            # numba would take its own error for a mismatch of types, and try again at every level of the calls.
            raise TypeError(f"cannot compile {function.__qualname__}: {error}") from None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        part = translate(signature.args)
        context.add_linking_libs([part.library])
        return context.call_internal(builder, part.fndesc, signature, arguments)

    class Template(templates.AbstractTemplate):
        key = call

        def generic(self, arguments: Any, keywords: Any) -> Any:
            bound = inspect.signature(function).bind(*arguments, **keywords)
            signature = translate(tuple(map(_widened, bound.args))).signature
            return signature.replace(pysig=inspect.signature(function))

    target.typing_context.insert_global(call, types.Function(Template))
    target.target_context.insert_func_defn([(lower, call, (types.VarArg(types.Any),))])
    return cast(F, call)


def compiled(function: F) -> F:
    """Compile a function into whichever entries call it. Python can call it too, at the cost of compiling it alone."""
    return _register(function, inline=False)


def inlined(function: F) -> F:
    """As `compiled`, but always copied into its callers: for hot code that a profile shows LLVM left as a call."""
    return _register(function, inline=True)


def entry(function: F) -> F:
    """Compile a function for Python to call without the GIL, and keep the machine code on disk."""
    dispatcher = _dispatcher(function)
    dispatcher._cache = MachineCode(function)
    return cast(F, dispatcher)


def short_loops(function: F) -> F:
    """Put under `entry` where loops run a few times each, so that to unroll or vectorize them would only slow them."""
    cast(Any, function).has_short_loops = True
    return function


def announce(dispatcher: Any, notice: str) -> None:
    """Have an entry log this line if it has to be compiled."""
    dispatcher.py_func.notice = notice
