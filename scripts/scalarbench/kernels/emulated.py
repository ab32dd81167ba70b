"""Runs a set of kernels in Bochs."""

from scalarbench.kernels.kernel import KernelSet
from scalarbench.native import bochs, compiling
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting


def in_bochs(target: KernelSet, setting: Setting) -> Program:
    """The driver finds kernels with dlsym, for which a static program needs a stand-in."""
    bochs.require(own := target.compile(setting))
    names = [f"kernel_{each.symbol}" for each in target.kernels]
    lines = [
        "#include <string.h>",
        *(f"__attribute__((weak)) void {name}(void);" for name in names),
        "void *__wrap_dlsym(void *library, const char *name) {",
        *(f'  if (!strcmp(name, "{name}")) return (void *){name};' for name in names),
        "  return NULL;",
        "}\n",
    ]
    lookup = compiling.compile_files({"lookup.c": "\n".join(lines).encode()}, setting)
    units = [compiling.driver(setting, "kernels.c", "timing.c"), lookup, own]
    return bochs.Emulated(compiling.link(units, setting, ["-Wl,--wrap=dlsym"]))
