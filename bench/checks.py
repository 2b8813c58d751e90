"""The comparisons between seldag and LLVM. Each returns ratios or figures by name, or raises `Failure`."""

import json
import os
import re
import statistics
import tempfile
import time
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from pathlib import Path

from corpus import Program
from cycles import Estimate, estimate
from toolchain import (
    HERE,
    Command,
    Failure,
    Outcome,
    Target,
    TooSlow,
    assembler,
    cached,
    clang,
    digest,
    execute,
    link,
    profile,
    run,
)

Figures = dict[str, float]


class NoReference(Exception):
    """LLVM's own build of the case does not work, so there is nothing to compare with."""


@dataclass(frozen=True)
class Case:
    program: Program
    target: Target
    level: str

    def __str__(self) -> str:
        return f"{self.program.name} {self.target.name} {self.level}"

    @property
    def ir(self) -> Path:
        try:
            return self.program.ir(self.target, self.level)
        except Failure as failure:
            raise NoReference(failure) from failure

    def llc(self, tool: Command, filetype: str, out: Path, level: str | None = None) -> Command:
        level = level or ("-O0" if self.level == "O0" else "-O2")
        return [*tool, level, *self.target.llc_flags, f"-filetype={filetype}", self.ir, "-o", out]


@dataclass(frozen=True)
class Route:
    """The tools that take IR to a program."""

    llc: Command
    filetype: str = "obj"
    gnu_as: bool = False
    gnu_ld: bool = False

    def build(self, case: Case, folder: Path, *others: Path) -> Path:
        subject, text = folder / "subject.o", folder / "subject.s"
        run(case.llc(self.llc, self.filetype, subject if self.filetype == "obj" else text))
        if self.filetype == "asm":
            run([*assembler(case.target, self.gnu_as), text, "-o", subject])
        return link(case.target, subject, *others, gnu=self.gnu_ld)


LLVM = Route(["llc-22"])


def build_and_run(case: Case, route: Route, seconds: int, *others: Path) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        return execute(case.target, route.build(case, Path(folder), *others), seconds)


def run_reference(case: Case) -> Outcome:
    try:
        return build_and_run(case, LLVM, case.program.seconds)
    except Failure as failure:
        # At -O0 llc selects AArch64 code with GlobalISel, which miscompiles one of the pitfalls.
        if isinstance(failure, TooSlow) or (case.target.name, case.level) != ("aarch64", "O0"):
            raise
        return build_and_run(case, Route([*LLVM.llc, "-global-isel=false"]), case.program.seconds)


def reference(case: Case) -> Outcome:
    def build(out: Path) -> None:
        try:
            result = asdict(run_reference(case))
        except TooSlow as failure:
            result = {"failure": str(failure)}
        except Failure as failure:
            raise NoReference(failure) from failure
        out.write_text(json.dumps(result))

    key = digest(case.ir, case.target, case.level, *sorted((HERE / "runtime").iterdir()))
    result = json.loads(cached(f"reference/{key}.json", build).read_text())
    if "failure" in result:
        raise NoReference(result["failure"])
    return Outcome(**result)


def expect_same(what: str, ours: list[str], theirs: list[str]) -> None:
    for number, (our, their) in enumerate(zip_longest(ours, theirs), 1):
        if our != their:
            raise Failure(f"{what} differs at line {number}: {our!r}, but LLVM's has {their!r}")


def beside_reference(case: Case, ours: Outcome) -> Figures:
    theirs = reference(case)
    expect_same("output", ours.output.splitlines(), theirs.output.splitlines())
    size = ours.size + max(0, ours.writable - theirs.writable)
    return {"bytes": size, "size": size / theirs.size, "executed": ours.executed / theirs.executed}


def code(seldag: Route, case: Case) -> Figures:
    """The program prints what llc's build prints. Ratios are seldag/llc: lower is better."""
    reference(case)  # A program that llc's build cannot run is not tried.
    return beside_reference(case, build_and_run(case, seldag, 10 * case.program.seconds))


def build_and_time(case: Case, route: Route) -> tuple[Outcome, Estimate]:
    with tempfile.TemporaryDirectory() as folder:
        program = route.build(case, Path(folder))
        outcome, blocks = profile(case.target, program, 10 * case.program.seconds)
        return outcome, estimate(case.target, program, blocks)


def cycles(seldag: Route, case: Case) -> Figures:
    """As `code`, with the estimated cycles on an in-order core, and the taken branches."""

    def time_llc(out: Path) -> None:
        out.write_text(json.dumps(asdict(build_and_time(case, LLVM)[1])))

    reference(case)
    outcome, ours = build_and_time(case, seldag)
    figures = beside_reference(case, outcome)
    key = digest(case.ir, case.target, case.level, HERE / "cycles.py", *sorted((HERE / "runtime").iterdir()))
    theirs = Estimate(**json.loads(cached(f"cycles/{key}.json", time_llc).read_text()))
    return figures | {"cycles": ours.cycles / theirs.cycles, "jumps": ours.jumps / theirs.jumps}


def abi(seldag: Route, case: Case) -> Figures:
    """Calls work from seldag's code to llc's, and from llc's to seldag's."""
    assert case.program.partner
    callee = replace(case, program=case.program.partner)
    for ours, theirs, role in [(case, callee, "caller"), (callee, case, "callee")]:
        try:
            build_and_run(ours, seldag, case.program.seconds, llc_output(theirs, "obj"))
        except Failure as failure:
            try:
                build_and_run(ours, LLVM, case.program.seconds, llc_output(theirs, "obj"))
            except Failure as llvm_failure:
                raise NoReference(llvm_failure) from llvm_failure
            raise Failure(f"as the {role}, in {ours.ir}: {failure}") from failure
    return {}


def cost(command: Command) -> tuple[float, int]:
    """Wall seconds and peak resident kilobytes of one run."""
    with tempfile.NamedTemporaryFile("r") as memory:
        start = time.perf_counter()
        run(["/usr/bin/time", "-f%M", "-o", memory.name, *command])
        return time.perf_counter() - start, int(memory.read())


def speed(seldag: Path, case: Case, rounds: int) -> Figures:
    """Times text to object, the tools taking turns. Speed-ups are llc/seldag: higher is better."""
    with tempfile.TemporaryDirectory() as folder:
        subject, threaded, out = (Path(folder) / name for name in ["subject.o", "threaded.o", "llc.o"])
        commands = [
            case.llc([seldag, "llc", "-threads=1"], "obj", subject),
            case.llc([seldag, "llc", f"-threads={os.cpu_count()}"], "obj", threaded),
            case.llc(["llc-22"], "obj", out),
            case.llc(["llc-22"], "obj", out, level="-O0"),
        ]
        runs = [[cost(command) for command in commands] for _ in range(rounds)]
        ours = execute(case.target, link(case.target, subject), 10 * case.program.seconds)
        expect_same("output", ours.output.splitlines(), reference(case).output.splitlines())
        if subject.read_bytes() != threaded.read_bytes():
            raise Failure("the object depends on the number of threads")
    one, many, llc, llc_o0 = (statistics.median(turn[tool][0] for turn in runs) for tool in range(4))
    return {"ms": one * 1000, "speedup": llc / one, "threaded": llc / many, "vs-O0": llc_o0 / one,
            "memory": runs[0][0][1] / runs[0][2][1]}  # fmt: skip


def build(seldag: Path, case: Case, rounds: int) -> Figures:
    """Times C to objects, a file at a time, the compilers taking turns. Speed-ups are clang/seldag cc."""
    if not case.program.sources:
        raise Failure("only a program of the corpus can be built")
    front_end, *flags = [*clang(case.target, case.level), *case.program.flags]
    os.environ["CLANG"] = str(front_end)
    compilers: list[Command] = [[front_end], [seldag, "cc"], [seldag, "cc", "-Xseldag", "-threads=1"]]

    def seconds(command: Command) -> float:
        start = time.perf_counter()
        run(command)
        return time.perf_counter() - start

    totals = [0.0] * len(compilers)
    with tempfile.TemporaryDirectory() as folder:
        objects = [Path(folder) / f"{number or 'subject'}.o" for number in range(len(case.program.sources))]
        for source, out in zip(case.program.sources, objects, strict=True):
            runs = [[seconds([*tool, *flags, "-c", source, "-o", out]) for tool in compilers] for _ in range(rounds)]
            totals = [total + statistics.median(turn[tool] for turn in runs) for tool, total in enumerate(totals)]
        # The last compiler wrote these.
        ours = execute(case.target, link(case.target, *objects), 10 * case.program.seconds)
        expect_same("output", ours.output.splitlines(), reference(case).output.splitlines())
    theirs, many, one = totals
    return {"ms": one * 1000, "speedup": theirs / one, "threaded": theirs / many}


def llc_output(case: Case, filetype: str) -> Path:
    name = f"llc/{digest(case.ir, case.target, case.level)}.{'o' if filetype == 'obj' else 's'}"
    return cached(name, lambda out: run(case.llc(["llc-22"], filetype, out)))


def assemble(seldag: Path, case: Case) -> Figures:
    """llc's assembly, assembled by seldag and by llvm-mc, links to the same bytes."""
    images = []
    assemblers: list[Command] = [[seldag, "mc"], ["llvm-mc-22"]]
    for tool in assemblers:
        with tempfile.TemporaryDirectory() as folder:
            subject = Path(folder) / "subject.o"
            run([*tool, *case.target.mc_flags, "-filetype=obj", llc_output(case, "asm"), "-o", subject])
            dump = run(["llvm-objdump-22", "-s", "-j.subject", "-j.data", link(case.target, subject)])
            images.append(dump.splitlines()[2:])
    expect_same("the linked image", *images)
    return {}


def disassemble(seldag: Path, case: Case) -> Figures:
    """llc's object disassembles as under llvm-objdump, white space and trailing comments aside."""
    listings = []
    disassemblers: list[Command] = [[seldag, "objdump"], ["llvm-objdump-22"]]
    for disassembler in disassemblers:
        text = run([*disassembler, "-dr", llc_output(case, "obj")])
        lines = (re.sub(r"\s(//|@|#) .*", "", line).split() for line in text.splitlines())
        listings.append([" ".join(words) for words in lines if words])
    expect_same("the listing", *listings)
    return {}
