"""Writes a pair of C modules that call each other's functions with random signatures and check every value.

The text is the same for every target, and clang lowers it to each one's calling convention. A wrong value ends the
program with status 1 and the name of the function and of the value.
"""

from dataclasses import dataclass
from random import Random

FUNCTIONS = 24
HELD = 14  # values live across a call: more than any target has callee-saved registers

PRELUDE = """\
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __SIZEOF_INT128__
typedef __int128 widest;
#else
typedef long long widest;
#endif
/* Hides values from the optimizer. */
extern volatile long zero, noise;
#define NOISE (long)0xa5c396e15a3c691e
void expect(int holds, const char *what);
"""

SUPPORT = """\
#include <stdio.h>
#include <stdlib.h>
volatile long zero, noise = NOISE;
__attribute__((noinline)) void expect(int holds, const char *what) {
  if (!holds) fputs(what, stderr), exit(1);
}
"""

NARROW = ["_Bool", "signed char", "unsigned char", "short", "unsigned short"]
WORDS = ["int", "unsigned", "long", "long long", "unsigned long long", "widest", "void *"]
FLOATS = ["float", "double", "long double"]
LANES = ["signed char", "unsigned short", "int", "long long", "float", "double"]


@dataclass(frozen=True)
class Type:
    name: str
    leaves: list[tuple[str, str]]  # each scalar in it: the path to it, and its type


def scalar(name: str) -> Type:
    return Type(name, [("", name)])


@dataclass(frozen=True)
class Value:
    name: str
    type: Type
    constants: list[str]  # one for each leaf

    def define(self, random: Random) -> list[str]:
        lines = [f"{self.type.name} {self.name};"]
        for (path, leaf), constant in zip(self.type.leaves, self.constants, strict=True):
            # Cut from a wider value at run time, a narrow one has stray upper bits unless it is extended.
            computed = leaf not in FLOATS and random.random() < 0.5
            lines.append(f"{self.name}{path} = ({leaf})({constant}{' ^ NOISE ^ noise' if computed else ''});")
        return lines

    def check(self, function: str) -> list[str]:
        lines = []
        for (path, leaf), constant in zip(self.type.leaves, self.constants, strict=True):
            # Widening first relies on the extension that the other side owes.
            seen = self.name + path if leaf in FLOATS else f"(widest){self.name}{path} + zero"
            wanted = f"({leaf})({constant})" if leaf in FLOATS else f"(widest)({leaf})({constant})"
            lines.append(f'expect({seen} == {wanted}, "{function}: {self.name}{path}\\n");')
        return lines


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.declarations: list[str] = []

    def struct(self, depth: int = 0) -> Type:
        """Small, large, packed, over-aligned, or all of one floating-point type."""
        random = self.random
        uniform = scalar(random.choice(FLOATS)) if random.random() < 0.3 else None
        fields: list[str] = []
        leaves: list[tuple[str, str]] = []
        for index in range(random.choice([1, 1, 2, 2, 3, 4, 5])):
            nests = depth == 0 and random.random() < 0.1
            member = self.struct(depth + 1) if nests else uniform or scalar(random.choice(NARROW + WORDS + FLOATS))
            length = random.choice([0, 0, 0, 0, 0, 2, 3])
            fields.append(f"{member.name} m{index}{f'[{length}]' if length else ''};")
            for element in [f"[{at}]" for at in range(length)] or [""]:
                leaves += [(f".m{index}{element}{path}", leaf) for path, leaf in member.leaves]
        attribute = random.choice(["", "", "", "", "", "packed", "aligned(8)", "aligned(16)", "aligned(32)"])
        name = f"struct s{len(self.declarations)}"
        self.declarations.append(f"{name} {{ {' '.join(fields)} }} __attribute__(({attribute}));")
        return Type(name, leaves)

    def pair(self) -> Type:
        """A float and one more scalar, which some conventions pass in a register each while both kinds are free."""
        members = [self.random.choice(FLOATS[:2]), self.random.choice([*FLOATS[:2], "signed char", "int", "long long"])]
        self.random.shuffle(members)
        name = f"struct s{len(self.declarations)}"
        self.declarations.append(f"{name} {{ {members[0]} m0; {members[1]} m1; }};")
        return Type(name, [(f".m{index}", member) for index, member in enumerate(members)])

    def vector(self, lanes: list[str], is_result: bool) -> Type:
        """Shorter than a register, as long as one or longer, and perhaps with an odd number of lanes."""
        lane = self.random.choice(lanes)
        # An argument of four bytes or fewer is just an integer, whose lanes llc misreads on Thumb1's stack.
        least = 1 if is_result else {"signed char": 5, "unsigned short": 3}.get(lane, 1)
        count = self.random.choice([count for count in [1, 2, 2, 3, 3, 4, 4, 5, 8] if count >= least])
        name = f"vector{len(self.declarations)}"
        self.declarations.append(f"typedef {lane} {name} __attribute__((ext_vector_type({count})));")
        return Type(name, [(f"[{at}]", lane) for at in range(count)])

    def constant(self, leaf: str) -> str:
        bits = self.random.getrandbits
        if leaf == "_Bool":
            return str(bits(1))
        if leaf in FLOATS:
            return f"{self.random.choice('+-')}0x1.{bits(112):028x}p{self.random.randint(-20, 20)}L"
        if leaf == "widest":
            return f"((widest){bits(63):#x} << (sizeof(widest) * 8 - 64) ^ {bits(64):#x}ull)"
        return f"(uintptr_t){bits(64):#x}ull" if leaf == "void *" else f"{bits(64):#x}ull"

    def value(self, name: str, scalars: list[str]) -> Value:
        draw = self.random.random()
        # This keeps narrow lanes out of variadic vectors: on Thumb1 llc gives each a word, but `va_arg` does not.
        lanes = [lane for lane in LANES if lane in scalars]
        if draw < 0.4:
            chosen = self.struct() if draw < 0.25 else self.vector(lanes, name == "result")
        elif draw < 0.5:
            chosen = self.pair()
        else:
            chosen = scalar(self.random.choice(scalars))
        return Value(name, chosen, [self.constant(leaf) for _, leaf in chosen.leaves])

    def function(self, name: str) -> tuple[str, str]:
        """The text of a function `call_NAME`, and of the function that it calls."""
        random = self.random
        # Signatures of mostly one class run out of that class's registers.
        scalars = random.choice([NARROW + WORDS + FLOATS] * 2 + [NARROW + WORDS, [*FLOATS, "int"]])
        named = [self.value(f"a{index}", scalars) for index in range(random.choice([1, 2, 4, 7, 8, 9, 12, 18]))]
        promoted = [leaf for leaf in scalars if leaf not in [*NARROW, "float"]]
        extra = [self.value(f"v{index}", promoted) for index in range(random.choice([0, 0, 0, 0, 3, 11]))]
        if extra:
            named[-1] = self.value(named[-1].name, promoted)
        result = self.value("result", scalars)
        parameters = ", ".join([f"{value.type.name} {value.name}" for value in named] + ["..."] * bool(extra))
        arguments = ", ".join(value.name for value in named + extra)
        self.declarations.append(f"{result.type.name} {name}({parameters});")

        called = [
            "max_align_t local, *volatile address = &local;",
            f'expect((uintptr_t)address % _Alignof(max_align_t) == 0, "{name}: stack alignment\\n");',
        ]
        if extra:
            called.append(f"va_list rest; va_start(rest, {named[-1].name});")
            called += [f"{value.type.name} {value.name} = va_arg(rest, {value.type.name});" for value in extra]
            called.append("va_end(rest);")
        called += self.holding(name, [line for value in named + extra for line in value.check(name)])
        # The caller's copy of a struct must not change.
        structs = [value for value in named if value.type.name.startswith("struct")]
        called += [f"*(volatile char *)&{value.name} ^= 1;" for value in structs]
        called += [*result.define(random), "return result;"]

        relay, target = "", random.choice([name, name, "pointer"] + ([] if extra else [f"relay_{name}"]))
        if target.startswith("relay"):
            relay = block(f"{result.type.name} {target}({parameters})", [f"return {name}({arguments});"])
        calling = [f"__typeof__({name}) *volatile pointer = {name};"] if target == "pointer" else []
        calling += [line for value in named + extra for line in value.define(random)]
        calling += self.holding(name, [f"{result.type.name} result = {target}({arguments});"])
        calling += [line for value in [result, *structs] for line in value.check(f"call_{name}")]
        return relay + block(f"void call_{name}(void)", calling), block(
            f"{result.type.name} {name}({parameters})", called
        )

    def holding(self, function: str, lines: list[str]) -> list[str]:
        """`lines`, with values that stay live across them."""
        held = [(self.random.choice(["long", "long", "double"]), self.random.randrange(1 << 20)) for _ in range(HELD)]
        held = held[: self.random.choice([0, 3, HELD])]
        before = [f"volatile {kind} s{at} = {number}; {kind} h{at} = s{at};" for at, (kind, number) in enumerate(held)]
        after = [
            f's{at} = h{at}; expect(s{at} == {n}, "{function}: saved register\\n");' for at, (_, n) in enumerate(held)
        ]
        return before + lines + after


def block(header: str, lines: list[str]) -> str:
    body = "".join(f"  {line}\n" for line in lines)
    return f"__attribute__((noinline)) {header} {{\n{body}}}\n"


def generate(seed: int) -> tuple[str, str]:
    """The module with `main` and the calls, and the module with the functions called."""
    generator = Generator(seed)
    names = [f"f{index}" for index in range(FUNCTIONS)]
    callers, callees = zip(*map(generator.function, names), strict=True)
    shared = PRELUDE + "\n".join(generator.declarations) + "\n"
    main = block("int main(void)", [*(f"call_{name}();" for name in names), "return 0;"])
    return shared + SUPPORT + "".join(callers) + main, shared + "".join(callees)
