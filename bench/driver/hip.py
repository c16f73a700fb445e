"""What the tool that `headroom run` loads adds to a launch of a HIP program."""

import shlex
import subprocess
from functools import partial

from programs import SOURCES, Bench, print_table

LAUNCHES = 50000


def compare_with_and_without_tool(bench: Bench) -> None:
    try:
        flags = shlex.split(bench.headroom("flags", "--hip"))
    except subprocess.CalledProcessError:
        print("\nLeft out: HIP's launches")
        return
    program = bench.build / "bench" / f"launches.{bench.arch}"
    source = SOURCES / "launches.hip"
    compiler = ["clang++-19", "-O2", "-x", "hip", f"--offload-arch={bench.arch}"]
    subprocess.run([*compiler, source, *flags, "-o", program], check=True)

    def microseconds(kernel: str, *changes: str) -> float:
        command = [str(bench.build / "bin" / "headroom"), "run", "env", *changes]
        return bench.run([*command, program, kernel, LAUNCHES]).seconds / LAUNCHES * 1e6

    rows = [["Kernel", "without, µs", "with, µs", "µs more", "ratio"]]
    for kernel in ("plain", "recursive"):
        bare, tooled = bench.side_by_side(
            partial(microseconds, kernel, "-u", "HSA_TOOLS_LIB"), partial(microseconds, kernel)
        )
        rows.append([kernel, *(f"{n:.2f}" for n in (bare, tooled, tooled - bare, tooled / bare))])
    print_table(f"A HIP launch on {bench.arch}, without the stack tool and with it", rows)
