"""Whole-program tests, with the substitutions and features of LLVM's offload tests.

Run them with build/test/run-lit, which passes the paths. docs/contributing.md lists the parameters.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

# lit runs this file with these two already defined.
config = globals()["config"]
lit_config = globals()["lit_config"]

TRIPLE = "amdgcn-amd-amdhsa"
FLANG = "flang-22"
SOURCE = Path(__file__).resolve().parent
ON_ROCR = SOURCE.parent.parent / "scripts" / "on-rocr"
AS_A_CARD = "no-diagnostics,unchecked-stacks"


def parameter(name: str, default: str = "") -> str:
    return str(lit_config.params.get(name, default))


def choice(name: str, *allowed: str) -> str:
    """Returns a parameter that must be one of `allowed`, the first of which is the default."""
    value = parameter(name, allowed[0]).lower()
    if value not in allowed:
        lit_config.fatal(f"-D{name}={value}: expected one of {', '.join(allowed)}")
    return value


if not parameter("build"):
    lit_config.fatal("run these tests with build/test/run-lit")
build = Path(parameter("build"))
llvm_tools = Path(parameter("llvm_tools"))
is_system_toolchain = not (llvm_tools.parent / "conda-meta").exists()
arch = parameter("arch", "gfx90a").lower()
plugin = choice("plugin", "amdgpu", "upstream")
host = choice("host", "headroom", "llvm-18")
gpu = choice("gpu", "software", "rocr", "hardware")
diagnostics = choice("diagnostics", "on", "off") == "on" and gpu == "software"
sanitizer = parameter("sanitizer")
clang = choice("clang", "19", "20", "21", "22")
device_runtime = choice("runtime", "headroom", "llvm")
# Compiling takes most of the time, and several configurations build the same programs.
reuse = f"reuse {shlex.quote(parameter('reuse'))} " if parameter("reuse") else ""
jit = choice("jit", "auto", "off", "always")

# Where the system has no compilers, scripts/setup has put them there.
os.environ["PATH"] = f"{build / 'bin'}{os.pathsep}{os.environ['PATH']}"

variant = [arch]
variant += ["upstream"] if plugin == "upstream" else []
variant += [host] if host != "headroom" else []
variant += [gpu] if gpu != "software" else [] if diagnostics else ["no-diagnostics"]
variant += [f"clang-{clang}"] if clang != "19" else []
variant += ["llvm-runtime"] if device_runtime == "llvm" else []
variant += [f"jit-{jit}"] if jit != "auto" else []
config.name = "-".join(variant)
config.suffixes = [".c", ".cpp", ".f90", ".s", ".ll", ".test"]
config.excludes = ["Inputs", "support"]
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = str(SOURCE)
config.test_exec_root = str(build / "test" / "lit" / config.name.replace(":", "-"))


def stand_in_variables() -> dict[str, str]:
    """What scripts/on-rocr sets."""
    given = {"PATH": os.environ["PATH"], "HEADROOM_BUILD": str(build)}
    command = [str(ON_ROCR), arch, "env", "-0"]
    entries = subprocess.check_output(command, env=given, text=True).split("\0")
    return dict(entry.split("=", 1) for entry in entries if entry.startswith(("HEADROOM_", "LD_")))


def environment() -> dict[str, str]:
    search_path = [build / "bin", SOURCE / "support", llvm_tools, parameter("test_tools")]
    search_path.append(os.environ["PATH"])
    variables = {
        "PATH": os.pathsep.join(map(str, search_path)),
        "HEADROOM_GPU": arch if gpu == "software" else "hardware",
        # No test may pass by running on the host.
        "OMP_TARGET_OFFLOAD": "mandatory",
    }
    if jit != "auto":
        variables["HEADROOM_JIT"] = jit
    if plugin == "upstream":
        variables["LIBOMPTARGET_PLUGIN"] = plugin
    if gpu == "software" and not diagnostics:
        variables["HEADROOM_INJECT"] = "no-diagnostics"
    if sanitizer:
        passed_on = ["TSAN_OPTIONS", "LD_LIBRARY_PATH"]
        variables |= {name: os.environ[name] for name in passed_on if name in os.environ}
        leaks = Path(__file__).parent / "support" / "foreign-leaks.txt"
        variables["LSAN_OPTIONS"] = f"suppressions={leaks}:print_suppressions=0"
    if gpu == "rocr":
        variables |= stand_in_variables()
    if host == "llvm-18":
        folders = [str(build / "lib" / "headroom" / host), variables.get("LD_LIBRARY_PATH")]
        variables["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
    if gpu == "hardware":
        passed_on = ["ROCM_PATH", "ROCR_VISIBLE_DEVICES", "HSA_OVERRIDE_GFX_VERSION"]
        variables |= {name: os.environ[name] for name in passed_on if name in os.environ}
    return variables


def has_sanitizer_runtimes() -> bool:
    command = [f"clang-{clang}", "--print-file-name=libclang_rt.asan-x86_64.a"]
    return Path(subprocess.check_output(command, text=True).strip()).is_absolute()


def hip_flags() -> str:
    """Empty if HIP is not installed."""
    command = [str(build / "bin" / "headroom"), "flags", "--hip"]
    return subprocess.run(command, text=True, capture_output=True, check=False).stdout.strip()


def features() -> set[str]:
    processor = arch.split(":")[0]
    generation = processor[:-2]
    found = {TRIPLE, "gpu", "amdgpu", processor, generation, f"{gpu}-gpu", f"{host}-host"}
    found.add("wave64" if generation == "gfx9" else "wave32")
    found.add("headroom-plugin" if plugin == "amdgpu" else "upstream-plugin")
    found |= {f"clang-{clang}", f"{device_runtime}-runtime", f"jit-{jit}"}
    if (
        shutil.which(FLANG)
        and is_system_toolchain
        and device_runtime == host == "headroom"
        and not sanitizer
    ):
        found.add("flang")
    # HIP uses neither a plugin, nor a host library, nor a device runtime of OpenMP's.
    is_plain = plugin == "amdgpu" and device_runtime == host == "headroom" and clang == "19"
    is_default = jit == "auto" and (diagnostics or gpu != "software")
    if is_plain and is_default and not sanitizer and hip_flags():
        found.add("hip")
    found |= {name for name in ("gcc", "mpicc") if shutil.which(name)}
    if (llvm_tools.parent / "lib" / "libomptarget.so.19.1").exists():
        found.add("libomptarget-19")
    if shutil.which("llvm-offload-device-info-22") and is_system_toolchain:
        found.add("libomptarget-22")
    if gpu != "hardware":
        found.add("simulated-gpu")
    if sanitizer:
        found.add("sanitizer")
    elif gpu == "software" and has_sanitizer_runtimes():
        found.add("host-sanitizers")
    if diagnostics:
        found.add("diagnostics")
    if not processor.startswith(("gfx101", "gfx12")):
        found.add("stack-guard")
    if generation != "gfx10" and not processor.startswith("gfx90"):
        found.add("flat-scratch")
    if generation == "gfx9" or processor.startswith("gfx101"):
        found |= {"xnack", "unified_shared_memory"}
    return found


def llvm_substitutions(flags: str) -> dict[str, str]:
    """LLVM's names, without the "-generic" or triple that ends them."""
    run = "timeout 120 %t"
    check = "FileCheck %s"
    commands = {
        "%fcheck": check,
        "%libomptarget-run-fail": "fails %t",
        "%libomptarget-run": run,
    }
    for language, compiler in [("", "clang"), ("xx", "clang++")]:
        driver = f"{reuse}{compiler}-{clang} -O2 -fopenmp --offload-arch={arch} {flags}"
        commands[f"%clang{language}"] = driver
        for optimized, level in [("", ""), ("opt", " -O3")]:
            name = f"%libomptarget-compile{optimized}{language}"
            build_test = f"{driver}{level} %s -o %t"
            commands[f"{name}-run-and-check"] = f"{build_test} && {run} | {check}"
            commands[f"{name}-and-run"] = f"{build_test} && {run}"
            commands[name] = build_test
    return commands


def flags_for(*arguments: str) -> str:
    command = [str(build / "bin" / "headroom"), "flags", *arguments]
    return subprocess.check_output(command, text=True).strip()


def fortran_substitutions() -> list[tuple[str, str]]:
    if "flang" not in config.available_features:
        return []
    driver = f"{FLANG} -O2 -fopenmp --offload-arch={arch} {flags_for(FLANG)}"
    # Tests run side by side, and their modules may have one name.
    return [("%flang", f"mkdir -p %t.modules && {driver} -J %t.modules")]


def substitutions() -> list[tuple[str, str]]:
    flags = flags_for(f"clang-{clang}", *(["--llvm-runtime"] if device_runtime == "llvm" else []))
    if sanitizer:
        # Its runtime belongs in the program.
        flags += f" -Xarch_host -fsanitize={sanitizer}"
    commands = llvm_substitutions(flags).items()
    paths = {
        "%headroom-lib": build / "lib" / "headroom",
        "%headroom-build": build,
        "%headroom-source": SOURCE.parent.parent,
        "%rocm": Path(parameter("rocr")).parent.parent,
        "%python": sys.executable,
    }
    return [
        *((f"{name}-(generic|{TRIPLE})", command) for name, command in commands),
        *((name, shlex.quote(str(path))) for name, path in paths.items()),
        *fortran_substitutions(),
        ("%hip", f"{reuse}clang++-19 -O2 -std=c++17 -x hip --offload-arch={arch} {hip_flags()}"),
        ("%run", "timeout 60 headroom run"),
        ("%flags", flags),
        ("%silently", "env" if gpu != "software" else f"env HEADROOM_INJECT={AS_A_CARD}"),
        ("%gpus", "HEADROOM_STAND_IN" if gpu == "rocr" else "HEADROOM_GPU"),
        ("%arch", arch),
        ("%wave-size", "64" if "wave64" in config.available_features else "32"),
        ("%not", "not"),
    ]


config.environment.update(environment())
config.available_features.update(features())
config.substitutions.extend(substitutions())
