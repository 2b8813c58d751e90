"""Where the IR under test comes from: real libraries, csmith, generated calls, or files named by the user."""

import json
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import signatures
from toolchain import HERE, Command, Failure, Target, cached, clang, digest, run


@dataclass(frozen=True)
class Program:
    name: str
    ir: Callable[[Target, str], Path]  # its IR for a target and a level
    seconds: int = 60  # how long it may run under qemu
    optional: bool = False  # skipped, not failed, when llc's own build does not work
    partner: "Program | None" = None  # a second module to link with
    sources: tuple[Path, ...] = ()  # its C files, if it is one of the corpus
    flags: tuple[str | Path, ...] = ()  # what clang needs for them


def c_to_ir(name: str, sources: list[Path], flags: Command, target: Target, level: str) -> Path:
    """Compiles C files one by one and joins their IR into one module."""
    compiler = [*clang(target, level), *flags]

    def build(out: Path) -> None:
        parts = [out.with_name(f"{index}.bc") for index in range(len(sources))]
        for source, part in zip(sources, parts, strict=True):
            run([*compiler, "-c", "-emit-llvm", source, "-o", part])
        run(["llvm-link-22", "-S", *parts, "-o", out])

    # Every checkout of the project shares the cache.
    key = digest(str(compiler).replace(str(HERE), ""), *sources)
    return cached(f"modules/{name}-{target.name}-{level}-{key}.ll", build)


def crate_folder(crate: str) -> Path:
    """Has cargo download NAME@VERSION, and returns where it unpacked it."""
    name, version = crate.split("@")
    manifest = cached(
        f"crates/{crate}/Cargo.toml",
        lambda out: out.write_text(
            '[package]\nname = "sources"\nedition = "2021"\n[lib]\npath = "none.rs"\n[workspace]\n'
            f'[dependencies]\n{name} = {{ version = "={version}", default-features = false }}\n'
        ),
    )
    packages = json.loads(run(["cargo", "metadata", "--format-version=1", "--manifest-path", manifest]))["packages"]
    return next(Path(package["manifest_path"]).parent for package in packages if package["name"] == name)


def libraries(folder: Path, names: list[str]) -> list[Program]:
    """The programs of `folder`/programs.toml: those in `names`, or all."""
    table = tomllib.loads((folder / "programs.toml").read_text())
    programs = []
    for name in names or table:
        if name not in table:
            raise Failure(f"no program {name}; there are {', '.join(table)}")
        entry = table[name]
        root = crate_folder(entry["crate"]) / entry["folder"]
        sources = [folder / f"{name}.c", *(root / source for source in entry["sources"])]
        flags: Command = ["-DNDEBUG", f"-I{root}", f"-I{HERE / 'programs'}"]
        flags += [f"-D{define}" for define in entry.get("defines", [])]
        programs.append(
            Program(name, partial(c_to_ir, name, sources, flags), sources=tuple(sources), flags=tuple(flags))
        )
    return programs


def csmith(seed: int) -> Program:
    """A random C program that prints a checksum of its state."""

    def ir(target: Target, level: str) -> Path:
        source = cached(
            f"csmith/{seed}.c",
            lambda out: run(["csmith", "--seed", str(seed), "--no-packed-struct", "-o", out.name], cwd=out.parent),
        )
        return c_to_ir(f"csmith{seed}", [source], ["-I/usr/include/csmith"], target, level)

    return Program(f"csmith{seed}", ir, seconds=3, optional=True)


def calls(seed: int) -> Program:
    """Calls with random signatures. The functions called are in the partner."""

    def module(name: str, text: str, partner: Program | None = None) -> Program:
        source = cached(f"calls/{digest(text)}.c", lambda out: out.write_text(text))
        return Program(name, partial(c_to_ir, name, [source], []), seconds=20, partner=partner)

    caller, callee = signatures.generate(seed)
    return module(f"calls{seed}", caller, module(f"called{seed}", callee))


def from_file(path: Path) -> Program:
    """A whole program in one C or IR file."""
    if path.suffix == ".ll":
        return Program(path.stem, lambda _target, _level: path, seconds=20)
    ir = partial(c_to_ir, path.stem, [path], ["-std=gnu17", "-Wno-everything"])
    return Program(path.stem, ir, seconds=20, optional=True)
