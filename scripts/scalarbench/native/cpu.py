"""This machine's processor: its name, SUPERCOP's name for its ABI, and its features."""

import functools
import platform
from pathlib import Path

# The features that variant.toml may name: each as the compilers' -m option spells it, then as
# Linux and as people do.
FEATURES = {
    "avx": ("avx", "AVX"),
    "avx2": ("avx2", "AVX2"),
    "fma": ("fma", "FMA"),
    "bmi": ("bmi1", "BMI1"),
    "bmi2": ("bmi2", "BMI2"),
    "adx": ("adx", "ADX"),
    "avx512f": ("avx512f", "AVX-512"),
    "avx512dq": ("avx512dq", "AVX-512"),
    "avx512vl": ("avx512vl", "AVX-512"),
    "avx512bw": ("avx512bw", "AVX-512"),
    "avx512ifma": ("avx512ifma", "AVX-512 IFMA"),
}

# Only cores that we can tell for certain, by vendor, family and model.
_CORES = {
    ("AuthenticAMD", 23): {
        "Zen": [1, 17, 32],
        "Zen+": [8, 24],
        "Zen 2": [49, 71, 96, 104, 113, 144, 145, 160],
    },
    ("AuthenticAMD", 25): {
        "Zen 3": [*range(0x10), *range(0x20, 0x60)],
        "Zen 4": [*range(0x10, 0x20), *range(0x60, 0xB0)],
    },
    ("AuthenticAMD", 26): {
        "Zen 5": [*range(0x30), *range(0x40, 0x50), *range(0x60, 0x80), *range(0xD0, 0xD8)],
        "Zen 6": [*range(0x50, 0x60), *range(0x80, 0xB0), *range(0xC0, 0xD0), *range(0xD8, 0xF0)],
    },
    ("GenuineIntel", 18): {"Nova Lake": [1, 3]},
    ("GenuineIntel", 19): {"Diamond Rapids": [1]},
    ("GenuineIntel", 6): {
        "Haswell": [60, 63, 69, 70],
        "Broadwell": [61, 71, 79, 86],
        "Skylake": [78, 94],
        "Comet Lake": [165, 166],
        "Cannon Lake": [102],
        "Ice Lake": [106, 108, 125, 126],
        "Tiger Lake": [140, 141],
        "Rocket Lake": [167],
        "Alder Lake": [151, 154],
        "Alder Lake-N": [190],
        "Raptor Lake": [183, 186, 191],
        "Meteor Lake": [170, 172],
        "Lunar Lake": [189],
        "Arrow Lake": [181, 197, 198],
        "Panther Lake": [204],
        "Wildcat Lake": [213],
        "Bartlett Lake": [215],
        "Sapphire Rapids": [143],
        "Emerald Rapids": [207],
        "Granite Rapids": [173, 174],
        "Sierra Forest": [175],
        "Clearwater Forest": [221],
    },
}
# Intel's models that several products share: each product with its steppings.
_STEPPINGS = {
    85: {"Skylake-X": range(5), "Cascade Lake": range(5, 8), "Cooper Lake": range(10, 12)},
    142: {
        "Kaby Lake": range(9, 10),
        "Kaby or Coffee Lake": range(10, 11),
        "Whiskey Lake": range(11, 12),
        "Whiskey or Comet Lake": range(12, 13),
    },
    158: {"Kaby Lake": range(9, 10), "Coffee Lake": range(10, 14)},
}
# All that are built on the core of the papers' Skylake.
_SKYLAKE_CORE = {"Skylake", "Comet Lake", *(name for each in _STEPPINGS.values() for name in each)}


@functools.cache
def _info() -> dict[str, str]:
    first = Path("/proc/cpuinfo").read_text().split("\n\n")[0]
    pairs = (line.partition(":") for line in first.splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def abi() -> str:
    return {"x86_64": "amd64"}.get(platform.machine(), platform.machine())


def describe(brand: str, vendor: str, family: int, model: int, stepping: int) -> str:
    """An x86 brand string with the core's name where it is known, else its family and model."""
    cores = [core for core, models in _CORES.get((vendor, family), {}).items() if model in models]
    if (vendor, family) == ("GenuineIntel", 6):
        cores += [core for core, its in _STEPPINGS.get(model, {}).items() if stepping in its]
    return f"{' '.join(brand.split())} ({cores[0] if cores else f'family {family} model {model}'})"


def has_skylake_core(described: str) -> bool:
    """Whether a name from `describe` is of Skylake's core, also as earlier releases wrote it."""
    unnamed = [f"family 6 model {model}" for model in (*_STEPPINGS, 165, 166)]
    return any(described.endswith(f"({core})") for core in (*_SKYLAKE_CORE, *unnamed))


def name() -> str:
    info = _info()
    if "vendor_id" not in info:
        return f"{abi()} (implementer {info.get('CPU implementer')} part {info.get('CPU part')})"
    numbers = (int(info[key]) if info[key].isdigit() else 99 for key in _SIGNATURE)
    return describe(info["model name"], info["vendor_id"], *numbers)


def core() -> str:
    """What `name` has in brackets, such as "Zen 3"."""
    return name().rpartition("(")[2].removesuffix(")")


_SIGNATURE = ("cpu family", "model", "stepping")


def features() -> set[str]:
    flags = _info().get("flags", "").split()
    return {feature for feature, (flag, _) in FEATURES.items() if flag in flags}


def spell(names: tuple[str, ...] | list[str]) -> str:
    """Features as people write them: "AVX2, FMA"."""
    return ", ".join(dict.fromkeys(FEATURES[feature][1] for feature in names))


def lacks(architectures: tuple[str, ...], needed: tuple[str, ...]) -> str:
    """Why this CPU cannot run such code, as in "needs AVX-512"; empty if it can."""
    if architectures and abi() not in architectures:
        return f"needs {' or '.join(architectures)}"
    missing = [feature for feature in needed if feature not in features()]
    return f"needs {spell(missing)}" if missing else ""


def top_frequency(number: int) -> int:
    """A CPU's highest clock rate in kHz; 0 where Linux does not say, as in most guests."""
    path = Path(f"/sys/devices/system/cpu/cpu{number}/cpufreq/cpuinfo_max_freq")
    return int(path.read_text()) if path.exists() else 0
