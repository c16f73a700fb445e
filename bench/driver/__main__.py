"""Prints Headroom's benchmarks as ratios measured side by side, with every result checked.

With HEADROOM_GPU=hardware it uses the first AMD GPU, and leaves out compute, checks and runtime.
"""

import argparse
import os
import re
import subprocess
from pathlib import Path

import checks
import compute
import device_runtime
import footprint
import hip
import launches
import stacks
from programs import SOURCES, Bench

SECTIONS = ["launch", "calls", "compute", "checks", "runtime", "stacks", "hip", "footprint"]


def first_device(build: Path) -> str:
    listing = subprocess.run(
        [build / "bin" / "headroom", "devices"], stdout=subprocess.PIPE, text=True, check=False
    )
    found = re.search(r"gfx\w+", listing.stdout)
    if listing.returncode != 0 or not found:
        raise SystemExit("there is no device to measure: see `headroom devices`")
    return found[0]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--build", type=Path, default=SOURCES.parent / "build", metavar="DIR")
    parser.add_argument("--rounds", type=int, default=5, help="samples for each median")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}: choose from {', '.join(SECTIONS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not (build / "bench" / "libhsa_counter.so").exists():
        parser.error(f"{build} is not built: run scripts/build")

    os.environ["HEADROOM_GPU"] = os.environ.get("HEADROOM_GPU", "").strip().lower() or "software"
    on_hardware = os.environ["HEADROOM_GPU"] == "hardware"
    bench = Bench(build, arguments.rounds, on_hardware, first_device(build))
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    print(f"{len(os.sched_getaffinity(0))} cores of {processor}; medians of {bench.rounds} runs")
    print(f"Hardware {bench.arch}" if on_hardware else "Software GPU: not a hardware GPU's figures")

    sections = arguments.sections or SECTIONS
    constructs = bench.compile(SOURCES / "constructs.c", bench.arch)
    if "launch" in sections:
        launches.compare_times(bench, constructs)
    if "calls" in sections:
        launches.compare_calls(bench, constructs)
    if "compute" in sections and not on_hardware:
        compute.compare_with_host(bench)
    if "checks" in sections and not on_hardware:
        checks.compare_with_interpreter(bench)
    if "runtime" in sections and not on_hardware:
        device_runtime.compare_with_llvm(bench, compute.ARCHS)
    if "stacks" in sections:
        if not on_hardware:
            stacks.count_instructions(bench, compute.ARCHS)
        stacks.time_first_launch(bench)
    if "hip" in sections:
        hip.compare_with_and_without_tool(bench)
    if "footprint" in sections:
        footprint.measure(bench, constructs)


main()
