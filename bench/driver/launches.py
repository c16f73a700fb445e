"""Headroom against LLVM 19's whole runtime, with one program and on the same HSA runtime."""

import re
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from programs import Bench, print_table

# The name in constructs.c, the label, and how often one sample repeats it.
SMALL = [
    ("empty", "empty region", 20000),
    ("scalar", "scalar mapped both ways", 10000),
    ("six", "six small variables", 5000),
    ("update", "4 KiB update, to and from", 10000),
    ("reduction", "small reduction", 2000),
    ("nowait", "`nowait` region in a chain", 4000),
    ("threads", "scalar, from 4 host threads", 10000),
]
LARGE = ("copy", "64 MiB update, to and from", 8)
# libomp's helper threads spin, and with few cores that hides what either runtime does.
WITHOUT_HELPERS = ("nowait", "`nowait` chain, no helper threads", 20000)

# Each column sums the counter's entries that match.
COUNTED = {
    "HSA calls": r"hsa_.*",
    "dispatches": r"dispatches",
    "barriers": r"barriers",
    "copies": r"hsa_.*memory_(async_)?copy",
    "signal calls": r"hsa_(amd_)?signal_.*",
    "waits": r"hsa_signal_wait_.*",
    "callbacks": r"hsa_amd_signal_async_handler",
    "allocations": r"hsa_.*(pool_allocate|signal_create|queue_create)",
    "pins": r"hsa_amd_memory_lock",
}


def compare_times(bench: Bench, program: Path) -> None:
    rows = [["Construct", *(f"{label}, µs" for label in bench.runtimes()), "ratio"]]

    def add_row(name: str, label: str, count: int, **variables: str) -> float:
        def microseconds(runtime: dict[str, str]) -> float:
            result = bench.run([program, name, count], variables | runtime)
            return result.seconds / count * 1e6

        ours, theirs = bench.side_by_side(
            *(partial(microseconds, each) for each in bench.runtimes().values())
        )
        rows.append([label, f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}"])
        return ours / theirs

    ratios = [add_row(*construct) for construct in SMALL]
    ratios.append(add_row(*WITHOUT_HELPERS, LIBOMP_USE_HIDDEN_HELPER_TASK="0"))
    rows.append(["geometric mean of the small ones", "", "", f"{geometric_mean(ratios):.2f}"])
    add_row(*LARGE)
    print_table(f"Time for one construct on {bench.arch}", rows)


def compare_calls(bench: Bench, program: Path) -> None:
    rows = [["Construct", "runtime", *COUNTED]]
    for name, label, sample in [*SMALL, LARGE]:
        count = min(sample, 2000)
        for runtime_label, runtime in bench.runtimes().items():
            # The difference between two runs leaves out start-up and warm-up.
            idle, busy = (
                bench.run([program, name, n], runtime, counted=True).counts for n in (0, count)
            )
            added = {key: busy[key] - idle.get(key, 0) for key in busy}
            sums = [
                sum(n for key, n in added.items() if re.fullmatch(pattern, key))
                for pattern in COUNTED.values()
            ]
            rows.append([label, runtime_label, *(f"{max(n, 0) / count:.1f}" for n in sums)])
            label = ""
    print_table("What one construct asks of HSA, in the steady state", rows)
