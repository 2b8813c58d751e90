"""Splits a linked program into functions and instructions, with how often each one ran."""

import json
import re
import shutil
import tempfile
from bisect import bisect_right
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from checks import Case, Route, llc_output
from toolchain import HERE, cached, digest, link, profile, run

REMAINDER = "(constants and padding)"


class Instruction(NamedTuple):
    address: int
    size: int  # 0 in a library, whose bytes are not the compiler's
    times: int
    mnemonic: str
    operands: str


Listing = dict[str, list[Instruction]]

# Literal pools and jump tables are listed as `.word` and the like.
LINE = re.compile(r"^ *([0-9a-f]+): ([0-9a-f ]+)\t(\S+)\t?(.*)", re.MULTILINE)
# Index: value size type binding visibility section name
FUNCTION = re.compile(r"^ *\d+: ([0-9a-f]+) +(\d+) FUNC +\S+ +\S+ +\d+ (\S+)$", re.MULTILINE)


def count_runs(case: Case, program: Path) -> tuple[str, Counter[int]]:
    """What the program prints, and how often the instruction at each address runs."""
    outcome, blocks = profile(case.target, program, 10 * case.program.seconds)
    times: Counter[int] = Counter()
    for block in blocks:
        times.update(dict.fromkeys(block.addresses, block.runs))
    return outcome.output, times


def split(program: Path, times: Counter[int]) -> Listing:
    size, start = map(
        int, re.findall(r"^\.subject +(\d+) +(\d+)", run(["llvm-size-22", "-A", program]), re.MULTILINE)[0]
    )
    symbols = FUNCTION.findall(run(["llvm-readelf-22", "--syms", program]))
    # Bit 0 of a symbol's value marks Thumb code.
    functions = sorted((int(value, 16) & ~1, int(length), name) for value, length, name in symbols)
    starts = [address for address, _, _ in functions]

    listing: Listing = defaultdict(list)
    for digits, encoding, mnemonic, operands in LINE.findall(run(["llvm-objdump-22", "-dz", "-j.subject", program])):
        address = int(digits, 16)
        first, length, name = functions[bisect_right(starts, address) - 1]
        if first <= address < first + length:
            width = len(encoding.replace(" ", "")) // 2
            listing[name].append(Instruction(address, width, times[address], mnemonic, operands))
    listed = sum(instruction.size for body in listing.values() for instruction in body)
    listing[REMAINDER].append(Instruction(0, size - listed, 0, REMAINDER, ""))
    for address, count in times.items():
        if not start <= address < start + size:
            name = functions[bisect_right(starts, address) - 1][2]
            listing[f"{name} (library)"].append(Instruction(address, 0, count, "(libraries)", ""))
    return listing


def measure(case: Case, program: Path, runs: bool) -> tuple[str, Listing]:
    output, times = count_runs(case, program) if runs else ("", Counter())
    return output, split(program, times)


def of_seldag(case: Case, route: Route, runs: bool) -> tuple[str, Listing]:
    with tempfile.TemporaryDirectory() as folder:
        return measure(case, route.build(case, Path(folder)), runs)


def of_llc(case: Case, runs: bool) -> tuple[str, Listing]:
    def build(out: Path) -> None:
        subject = Path(shutil.copy(llc_output(case, "obj"), out.with_name("subject.o")))
        out.write_text(json.dumps(measure(case, link(case.target, subject), runs)))

    key = digest(case.ir, case.target, case.level, runs, Path(__file__), *sorted((HERE / "runtime").iterdir()))
    output, listing = json.loads(cached(f"listing/{key}.json", build).read_text())
    return output, {name: [Instruction(*row) for row in body] for name, body in listing.items()}
