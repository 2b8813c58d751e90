"""Estimates a program's cycles on an in-order core: llvm-mca on its hot blocks, weighted by how often they ran."""

import re
from dataclasses import dataclass
from pathlib import Path

from toolchain import Block, Failure, Target, run

CORES = {"rv32": "sifive-e31", "rv64": "rocket-rv64", "aarch64": "cortex-a53"}
COVERAGE = 0.97  # of the subject's executed instructions; the rest is taken to stall alike
ITERATIONS = 10
CALLS = {"bl", "blr", "jal", "jalr"}  # llvm-mca charges a call 100 cycles


@dataclass(frozen=True)
class Estimate:
    cycles: int
    jumps: int  # taken branches, calls and returns in the subject


def disassemble(target: Target, program: Path) -> dict[int, str]:
    """The subject's instructions by address, as llvm-mca reads them."""
    features = [f"--mattr={target.features}"] if target.features else []
    text = run(["llvm-objdump-22", "-d", "--no-show-raw-insn", *features, "-j.subject", program])
    return {
        int(address, 16): "nop" if mnemonic in CALLS else mnemonic + re.sub(r"0x[0-9a-f]+ <.*", "label", operands)
        for address, mnemonic, operands in re.findall(r"^ *([0-9a-f]+): +\t(\S+)(.*)", text, re.MULTILINE)
    }


def executed(blocks: list[Block]) -> int:
    return sum(len(block.addresses) * block.runs for block in blocks)


def time_blocks(target: Target, program: Path, code: dict[int, str], blocks: list[Block]) -> list[float]:
    """The cycles of one run of each block."""
    source = ["label:"]
    for block in blocks:
        source += ["# LLVM-MCA-BEGIN", *(code[address] for address in block.addresses), "# LLVM-MCA-END"]
    hot = program.with_name("hot.s")
    hot.write_text("\n".join(source) + "\n")
    report = run(["llvm-mca-22", *target.llc_flags, f"-mcpu={CORES[target.name]}", f"-iterations={ITERATIONS}",
                  "-all-views=false", "-summary-view", hot])  # fmt: skip
    return [int(total) / ITERATIONS for total in re.findall(r"Total Cycles: +(\d+)", report)]


def estimate(target: Target, program: Path, blocks: list[Block]) -> Estimate:
    if target.name not in CORES:
        raise Failure(f"there is no model of a core for {target.name}, only for {', '.join(CORES)}")
    code = disassemble(target, program)
    own = sorted((block for block in blocks if block.addresses[0] in code), key=lambda block: -executed([block]))
    hot, covered, total = [], 0, executed(own)
    for block in own:
        if covered < COVERAGE * total:
            hot.append(block)
            covered += executed([block])
    times = time_blocks(target, program, code, hot)
    cycles = sum(time * block.runs for time, block in zip(times, hot, strict=True))
    in_libraries = executed(blocks) - total
    return Estimate(round(cycles * total / covered) + in_libraries, sum(block.jumps for block in own))
