"""The targets, and the outside tools that compile, link and run programs for them."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "seldag-rig"
Command = list[str | Path]


class Failure(Exception):
    """A step went wrong; the message says which and how."""


class TooSlow(Failure):
    """A program under qemu ran past its time."""


@dataclass(frozen=True)
class Target:
    name: str
    triple: str
    features: str
    gcc: str
    machine: str  # flags that gcc and clang share
    qemu: str
    plugin_options: str
    abi: str = ""  # named only where the features allow another

    @property
    def llc_flags(self) -> Command:
        options = {"mtriple": self.triple, "mattr": self.features, "target-abi": self.abi}
        return [f"-{name}={value}" for name, value in options.items() if value]

    @property
    def mc_flags(self) -> Command:
        return [f"-triple={self.triple}", *self.llc_flags[1:]]

    @property
    def picolibc(self) -> Path:
        return Path("/usr/lib/picolibc") / self.gcc.removesuffix("-gcc")

    def ask_gcc(self, question: str) -> str:
        """Asks about the libraries. Those for a soft ABI lack F and D, and gcc does not fall back to them."""
        machine = self.machine.replace("fd", "") if self.abi in ["ilp32", "lp64"] else self.machine
        return run([self.gcc, *machine.split(), question]).strip()


def riscv(name: str, bits: int, letters: str, bitmanip: bool = False, abi_suffix: str = "") -> Target:
    extras = ["zba", "zbb", "zbs"]
    features = ",".join(f"+{feature}" for feature in [*letters, *(extras if bitmanip else []), "relax"])
    switches = {"zbc": False} | {letter: letter in letters for letter in "mafdc"}
    switches |= dict.fromkeys(extras, bitmanip)
    cpu = ",".join(f"{switch}={str(on).lower()}" for switch, on in switches.items())
    abi = ("ilp32" if bits == 32 else "lp64") + abi_suffix
    machine = f"-march=rv{bits}{'' if 'e' in letters else 'i'}{letters} -mabi={abi}"
    return Target(name, f"riscv{bits}-unknown-elf", features, "riscv64-unknown-elf-gcc", machine,
                  f"qemu-riscv{bits} -cpu rv{bits},{cpu}", ",aligned=on", abi if "f" in letters else "")  # fmt: skip


# qemu traps on anything outside the target's instruction set. Its user mode cannot start a Cortex-M0 (7.2),
# so Thumb1 runs on an ARM1176, and the plugin refuses what that core would let through.
TARGETS = {
    target.name: target
    for target in [
        riscv("rv32", 32, "mac"),
        riscv("rv64", 64, "mac"),
        Target("thumb1", "thumbv6m-none-eabi", "", "arm-none-eabi-gcc", "-mcpu=cortex-m0 -mthumb",
               "qemu-arm -cpu arm1176", ",aligned=on,thumb1=on"),
        Target("aarch64", "aarch64-none-elf", "", "aarch64-linux-gnu-gcc", "-march=armv8-a",
               "qemu-aarch64 -cpu cortex-a53", ""),
        riscv("rv32i", 32, ""),
        riscv("rv32b", 32, "mac", bitmanip=True),
        riscv("rv64b", 64, "mac", bitmanip=True),
        riscv("rv32e", 32, "emac", abi_suffix="e"),
        riscv("rv32f", 32, "mafc", abi_suffix="f"),
        riscv("rv32d", 32, "mafdc", abi_suffix="d"),
        riscv("rv64f", 64, "mafc", abi_suffix="f"),
        riscv("rv64d", 64, "mafdc", abi_suffix="d"),
        riscv("rv32d_ilp32", 32, "mafdc"),
        riscv("rv32d_ilp32f", 32, "mafdc", abi_suffix="f"),
        riscv("rv64d_lp64", 64, "mafdc"),
    ]
}  # fmt: skip
MAIN_TARGETS = ["rv32", "rv64", "thumb1", "aarch64"]

SCALAR = "-fno-vectorize -fno-slp-vectorize"
LEVELS = {"Oz": f"-Oz {SCALAR}", "O2": f"-O2 {SCALAR}", "O0": "-O0", "O3g": "-O3 -g"}


def run(command: Command, seconds: int = 300, cwd: Path | None = None) -> str:
    """Runs a command and returns what it printed, or raises `Failure`."""
    shown = " ".join(map(str, command))
    try:
        done = subprocess.run(command, capture_output=True, timeout=seconds, cwd=cwd, check=False)
    except (subprocess.TimeoutExpired, OSError) as error:
        raise Failure(f"{shown}: {error}") from error
    if done.returncode:
        raise Failure(f"{shown}: exit {done.returncode}: {done.stderr.decode(errors='replace')[:400].strip()}")
    return done.stdout.decode(errors="replace")


def digest(*parts: object) -> str:
    """A short key for a cache entry; a path counts by its content."""
    contents = [part.read_bytes() if isinstance(part, Path) else str(part).encode() for part in parts]
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:10]


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The cache's file `name`, which `make` writes on first use."""
    path = CACHE / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / path.name
            make(draft)
            draft.rename(path)
    return path


def clang(target: Target, level: str) -> Command:
    return ["clang-22", f"--target={target.triple}", *target.machine.split(), *LEVELS[level].split(),
            "-w", "-nostdlibinc", "-isystem", target.picolibc / "include"]  # fmt: skip


def assembler(target: Target, gnu: bool) -> Command:
    if gnu:
        return [target.gcc, *target.machine.split(), "-c"]
    return ["llvm-mc-22", *target.mc_flags, "-filetype=obj"]


def link(target: Target, subject: Path, *others: Path, gnu: bool = False) -> Path:
    """Links `subject`, which must be named subject.o, against picolibc and libgcc."""
    source = HERE / "runtime/start.c"
    start = cached(
        f"start-{target.name}-{digest(source)}.o",
        lambda out: run([*clang(target, "O2"), "-fomit-frame-pointer", "-fno-builtin", "-c", source, "-o", out]),
    )
    libc = target.picolibc / "lib/release" / target.ask_gcc("-print-multi-directory") / "libc.a"
    program = subject.with_name("program")
    gnu_ld = [target.gcc, *target.machine.split(), "-nostdlib", "-static", "-Wl,--build-id=none"]
    run([*(gnu_ld if gnu else ["ld.lld-22", "-O0", "-znorelro"]),
         "-T", HERE / "runtime/link.ld", subject, *others, start, libc,
         target.ask_gcc("-print-libgcc-file-name"), "-o", program])  # fmt: skip
    return program


@dataclass(frozen=True)
class Outcome:
    output: str
    size: int  # linked bytes of the subject's code and constants
    writable: int  # bytes of initialized, writable data
    executed: int  # instructions run, the libraries' included


def plugin(source: Path) -> Path:
    """Builds a qemu plugin."""

    def build(out: Path) -> None:
        major = int(re.findall(r"version (\d+)", run(["qemu-arm", "--version"]))[0])
        run(["cc", "-O2", "-shared", "-fPIC", f"-DPLUGIN_VERSION={1 if major < 9 else 2}", source, "-o", out])

    return cached(f"{source.stem}-{digest(source)}.so", build)


def execute(target: Target, program: Path, seconds: int, *qemu_flags: str | Path) -> Outcome:
    counter = f"{plugin(HERE / 'runtime/count.c')}{target.plugin_options}"
    command: Command = [*target.qemu.split(), "-plugin", counter, *qemu_flags, program]
    try:
        done = subprocess.run(command, capture_output=True, timeout=seconds, cwd=program.parent, check=False)
    except subprocess.TimeoutExpired as error:
        raise TooSlow(f"still running after {seconds} s") from error
    errors = done.stderr.decode(errors="replace")
    if done.returncode:
        last_words = done.stdout.decode(errors="replace").strip().rpartition("\n")[2][-100:]
        raise Failure(f"the program ended with status {done.returncode}: {last_words} {errors[:200].strip()}")
    size = re.findall(r"^\.subject +(\d+)", run(["llvm-size-22", "-A", program]), re.MULTILINE)[0]
    writable = run(["llvm-size-22", program]).splitlines()[1].split()[1]
    executed = re.findall(r"executed=(\d+)", errors)[0]
    return Outcome(done.stdout.decode(errors="replace"), int(size), int(writable), int(executed))


@dataclass(frozen=True)
class Block:
    """A straight run of instructions, as qemu divides the program."""

    runs: int
    jumps: int  # the runs after which control did not fall through
    addresses: list[int]


def profile(target: Target, program: Path, seconds: int) -> tuple[Outcome, list[Block]]:
    outcome = execute(target, program, seconds, "-plugin", plugin(HERE / "profile.c"))
    rows = (map(int, line.split()) for line in program.with_name("profile").read_text().splitlines())
    return outcome, [Block(runs, jumps, addresses) for runs, jumps, *addresses in rows]
