#!/usr/bin/env python3
"""Compare Ingot's AArch64 code with wazero's and clang's, and print the tables of docs/aarch64.md.

Nothing here runs AArch64 code or measures time, so the figures are the same on any machine.
"""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from report import markdown, marked, update

HERE = Path(__file__).resolve().parent
CPUS = ["cortex-a55", "neoverse-n1", "neoverse-v2"]
MCA_ITERATIONS = 200


@dataclass(frozen=True)
class HotLoop:
    """A program's hottest loop, as perf finds it in the x86-64 executable."""
    program: str
    what: str
    function: str  # part of its name
    mnemonics: list[str]  # that the loop holds, and no shorter loop of the function does
    unit: str  # a mnemonic that counts the work, since the compilers unroll differently
    per_unit: int  # how often it occurs in one unit of work


HOT_LOOPS = [
    HotLoop("hash", "XXH32, 16 bytes", "main", [r"(ldr|ldp|ldur)\s+w", r"ror\s+w"], r"ror\s+w", 4),
    HotLoop("vector", "stencil, 4 floats", "main", [r"fadd.*4s"] * 3 + [r"fmul.*4s"], r"fmul.*4s", 1),
    HotLoop("linalg", "Givens rotation, 1 pair", "computeFromTridiagonal", ["fmul"] * 4 + [r"str\s+d"] * 2, "fmul", 4),
]


def output(*command: str | Path, stdin: str | None = None, cwd: Path | None = None) -> str:
    return subprocess.run(command, input=stdin, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def text_size(executable: Path) -> int:
    sections = output("llvm-size-19", "-A", executable).splitlines()
    return next(int(line.split()[1]) for line in sections if line.startswith(".text"))


def size_table(programs: list[str], corpus: Path, work: Path) -> str:
    output("go", "build", "-o", work / "arm64size", ".", cwd=HERE / "peers/wazero-arm64")
    rows = []
    for name in programs:
        module = corpus / f"{name}.wasm"
        ours, theirs = text_size(work / name), int(output(work / "arm64size", module))
        rows.append([name, f"{ours / 1024:,.0f}", f"{theirs / 1024:,.0f}", f"{ours / theirs:.2f}"])
    return markdown(["program", "Ingot KiB", "wazero KiB", "ratio"], rows)


def straight_loops(binary: Path, function: str) -> list[list[str]]:
    """List the loops that are one basic block, in the functions whose names hold function."""
    listing = output("llvm-objdump-19", "-d", "-C", "--no-show-raw-insn", binary)
    loops = []
    for name, body in re.findall(r"^\w+ <(.*)>:\n((?: .*\n)+)", listing, re.MULTILINE):
        if function not in name:
            continue
        block: dict[int, str] = {}
        for address, text in re.findall(r"^ *(\w+):\s+(.*?)\s*(?://.*)?$", body, re.MULTILINE):
            block[int(address, 16)] = text
            if branch := re.match(r"((?:b|b\.\w+|cbn?z|tbn?z)\s.*?)0x(\w+) <", text):
                if (top := int(branch[2], 16)) in block:
                    loops.append([t for a, t in block.items() if a >= top][:-1] + [branch[1] + "top"])
                block = {}
    return loops


def count(pattern: str, loop: list[str]) -> int:
    return sum(bool(re.match(pattern, line)) for line in loop)


def find_loop(binary: Path, hot: HotLoop) -> tuple[list[str], float]:
    """Return the loop, and how many units of work one trip does."""
    found = [loop for loop in straight_loops(binary, hot.function)
             if all(count(m, loop) >= hot.mnemonics.count(m) for m in hot.mnemonics) and count(hot.unit, loop) >= hot.per_unit]
    if not found:
        sys.exit(f"{binary}: no loop of {hot.function} holds {hot.mnemonics}")
    loop = min(found, key=lambda loop: len(loop) / count(hot.unit, loop))
    return loop, count(hot.unit, loop) / hot.per_unit


def cycles(loop: list[str], cpu: str) -> float:
    report = output("llvm-mca-19", "-mtriple=aarch64", f"-mcpu={cpu}", f"-iterations={MCA_ITERATIONS}", "-json",
                    stdin="\n".join(["top:", *loop]))
    return json.loads(report)["CodeRegions"][0]["SummaryView"]["TotalCycles"] / MCA_ITERATIONS


def clang_object(name: str, corpus: Path, work: Path) -> Path:
    source = next((HERE / "programs").glob(f"{name}.c*"))
    output("clang-19", "--target=aarch64-linux-gnu", "-O2", "-w", "-DNDEBUG", "-ffp-contract=off", "-fno-exceptions",
           f"-I{corpus}/include", "-c", source, "-o", work / f"{name}.o")
    return work / f"{name}.o"


def loop_table(corpus: Path, work: Path, show: bool) -> str:
    rows = []
    for hot in HOT_LOOPS:
        for compiler, binary in [("Ingot", work / hot.program), ("clang", clang_object(hot.program, corpus, work))]:
            loop, units = find_loop(binary, hot)
            if show:
                print(f"{hot.program}, {compiler}:", *loop, sep="\n\t", file=sys.stderr)
            figures = [len(loop), *(cycles(loop, cpu) for cpu in CPUS)]
            rows.append([f"{hot.program}: {hot.what}", compiler, *(f"{n / units:.1f}" for n in figures)])
    return markdown(["loop", "compiler", "instructions", *CPUS], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the directory that build.sh filled")
    parser.add_argument("--ingot", default="ingot", help="the compiler to measure")
    parser.add_argument("--only", choices=["size", "loops"], help="make just this table")
    parser.add_argument("--show", action="store_true", help="list the loops on standard error")
    parser.add_argument("--update", type=Path, metavar="PAGE", help="put the tables into this Markdown file")
    args = parser.parse_args()
    corpus = args.corpus.resolve()
    programs = list(json.loads((HERE / "workloads.json").read_text()))
    with tempfile.TemporaryDirectory() as directory:
        work, tables = Path(directory), {}
        for name in [hot.program for hot in HOT_LOOPS] if args.only == "loops" else programs:
            output(args.ingot, "build", "--target", "linux/arm64", corpus / f"{name}.wasm", "-o", work / name)
        if args.only != "loops":
            tables["size"] = size_table(programs, corpus, work)
        if args.only != "size":
            tables["loops"] = loop_table(corpus, work, args.show)
    print(*(marked(name, table) for name, table in tables.items()), sep="\n\n")
    if args.update:
        update(args.update, tables)


if __name__ == "__main__":
    main()
