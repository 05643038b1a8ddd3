#!/usr/bin/env python3
"""Measure Ingot and its peers, and print the tables of docs/performance.md.

With --update, each table replaces what stands between "<!-- table NAME -->" and
"<!-- end -->" in that page. The text around the tables is left alone.
"""
import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

import chart
import race
import race_wasm3
import stress

Results = dict[str, dict[str, race.Entry]]
Rows = dict[str, dict[str, float]]

PARTS = ["peers", "techniques", "profile", "start-up", "stress", "further", "instructions", "wasm3"]
COUNTED = ["hash", "search", "json", "linalg", "gowork"]  # counting is some twenty times slower than running
START_UP_RUNS = 300


def markdown(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def cell(value: float | None, digits: int) -> str:
    return f"{value:,.{digits}f}" if value else "-"


def figures(results: Results, figure: Callable[[race.Entry], float]) -> Rows:
    return {name: {engine: figure(entry) for engine, entry in row.items()} for name, row in results.items()}


def run_seconds(entry: race.Entry) -> float:
    return min(entry.seconds)


def comparison(rows: Rows, engines: list[str], digits: int, baselines: list[str]) -> str:
    """Tabulate programs by engine, with a row of geometric means against each baseline."""
    engines = [e for e in engines if any(row.get(e) for row in rows.values())]
    body = [[name, *(cell(row.get(e), digits) for e in engines)] for name, row in rows.items()]
    for baseline in (b for b in baselines if b in engines):
        body.append([f"**÷ {baseline}**", *(cell(race.mean_ratio(rows, e, baseline), 2) for e in engines)])
    return markdown(["program", *engines], body)


def sizes(results: Results, corpus: Path) -> str:
    """Tabulate KiB of each module, and of the file that each engine makes of it."""
    rows: Rows = {}
    for name, row in results.items():
        rows[name] = {"module": (corpus / f"{name}.wasm").stat().st_size / 1024}
        for engine in row:
            made = corpus / "compiled" / engine / name
            # wazero names its own cache file, in a subdirectory.
            files = [*made.glob("code*"), *made.glob("*/*")]
            rows[name][engine] = sum(file.stat().st_size for file in files) / 1024
    return comparison(rows, ["module", *race.ENGINES], 0, ["module"])


def peer_tables(results: Results, args: argparse.Namespace) -> dict[str, str]:
    baselines = ["wasmtime", "wazero"]
    return {
        "run-time": comparison(figures(results, run_seconds), args.engines, 3, baselines),
        "compile-time": comparison(figures(results, lambda e: e.compile_cpu), args.engines, 2, baselines),
        "compile-memory": comparison(figures(results, lambda e: e.compile_mib), args.engines, 0, baselines),
        "size": sizes(results, args.corpus),
        "wasmtime-version": f"Wasmtime {race_wasm3.version(args, 'wasmtime', 'version')}\n",
    }


def technique_tables(results: Results, variants: list[str]) -> dict[str, str]:
    engines = ["ingot", *variants]
    return {
        "techniques-run-time": comparison(figures(results, run_seconds), engines, 3, ["ingot"]),
        "techniques-compile-time": comparison(figures(results, lambda e: e.compile_cpu), engines, 2, ["ingot"]),
    }


def start_up_table(args: argparse.Namespace) -> str:
    entries = race.race("hello", {"wasm2c": True}, with_options(args, runs=START_UP_RUNS))
    return markdown(["engine", "median ms", "fastest ms"], [
        [engine, cell(median(e.seconds) * 1000, 2), cell(min(e.seconds) * 1000, 2)] for engine, e in entries.items()
    ])


def further_table(args: argparse.Namespace) -> str:
    """Race the second corpus, which build_further.sh has put beside the first."""
    options = with_options(args, corpus=args.corpus.with_name("further"), engines=["wasmtime", "ingot"])
    specs = json.loads((options.corpus / "workloads.json").read_text())
    results = {name: race.race(name, spec, options) for name, spec in specs.items()}
    return comparison(figures(results, run_seconds), options.engines, 3, ["wasmtime"])


def instructions(args: argparse.Namespace, name: str, engine: str) -> float:
    """Count the millions of instructions that a program executes, which no other load on the machine changes."""
    with tempfile.TemporaryDirectory() as work:
        (build,), command = race.recipe(engine, args.corpus / f"{name}.wasm", {}, Path(work), args)
        race.execute(build, args.corpus)
        counts = Path(work) / "counts"
        race.execute(["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}", *command], args.corpus)
        return int(counts.read_text().rpartition("summary:")[2]) / 1e6


def instructions_table(args: argparse.Namespace) -> str:
    engines = ["ingot", *(race.WITHOUT + name for name in techniques(args))]
    rows = {name: {engine: instructions(args, name, engine) for engine in engines} for name in args.only or COUNTED}
    return comparison(rows, engines, 0, ["ingot"])


def machine_table(args: argparse.Namespace) -> str:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return markdown(["CPU", "cores", "kernel", "Ingot", "runs"], [[
        cpu[1] if cpu else platform.machine(), str(len(os.sched_getaffinity(0))), platform.release(),
        ask_ingot(args, "version").split()[1], str(args.runs),
    ]])


def ask_ingot(args: argparse.Namespace, *question: str) -> str:
    return subprocess.run([args.ingot, *question], check=True, capture_output=True, text=True).stdout


def techniques(args: argparse.Namespace) -> list[str]:
    """Read the techniques from Ingot's help, so that a new one is measured too."""
    listed = re.search(r"^Techniques.*:\n((?:  .*\n)+)", ask_ingot(args, "help", "build"), re.MULTILINE)
    if listed is None:
        sys.exit("'ingot help build' lists no techniques")
    return listed[1].split()


def with_options(args: argparse.Namespace, **changes: object) -> argparse.Namespace:
    return argparse.Namespace(**vars(args) | changes)


def measure(args: argparse.Namespace) -> dict[str, str]:
    """Run one interleaved race of everything that is compared, and return the tables by name."""
    engines = args.engines if "peers" in args.parts else []
    variants = [race.WITHOUT + name for name in techniques(args)] if "techniques" in args.parts else []
    if variants:
        engines = list(dict.fromkeys([*engines, "ingot", *variants]))
    if "profile" in args.parts:
        engines = list(dict.fromkeys([*engines, "ingot", race.PROFILED]))
    specs = json.loads((args.corpus / "workloads.json").read_text())
    results: Results = {}
    for name in (args.only or specs) if engines else []:
        print(f"measuring {name}", file=sys.stderr)
        results[name] = race.race(name, specs[name], with_options(args, engines=engines))

    tables = {"machine": machine_table(args)}
    if "peers" in args.parts:
        tables |= peer_tables(results, args)
        if args.update and "wasmtime" in engines:
            args.update.with_name("run-time.svg").write_text(chart.draw(figures(results, run_seconds), "wasmtime"))
    if variants:
        tables |= technique_tables(results, variants)
    if "profile" in args.parts:
        tables["profile"] = comparison(figures(results, run_seconds), ["ingot", race.PROFILED], 3, ["ingot"])
    if "start-up" in args.parts:
        tables["start-up"] = start_up_table(args)
    if "instructions" in args.parts:
        tables["techniques-instructions"] = instructions_table(args)
    if "stress" in args.parts:
        tables["stress"] = markdown(*stress.table(args.ingot))
    if "further" in args.parts:
        tables["further"] = further_table(args)
    if "wasm3" in args.parts:
        tables |= {name: markdown(*table) for name, table in race_wasm3.tables(args).items()}
    return tables


def marked(name: str, table: str) -> str:
    return f"<!-- table {name} -->\n{table}<!-- end -->"


def update(page: Path, tables: dict[str, str]) -> None:
    text = page.read_text()
    for name, table in tables.items():
        text, count = re.subn(f"<!-- table {name} -->.*?<!-- end -->", lambda _: marked(name, table), text, flags=re.DOTALL)
        if not count:
            print(f"{page} has no place for the table {name}", file=sys.stderr)
    page.write_text(text)


def main() -> None:
    parser = race.arguments(__doc__)
    parser.add_argument("--parts", type=lambda s: s.split(","), default=PARTS, help=",".join(PARTS))
    parser.add_argument("--update", type=Path, metavar="PAGE", help="put the tables into this Markdown file")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"unknown part {unknown.pop()}; the parts are {', '.join(PARTS)}")
    if args.update and not args.update.is_file():
        parser.error(f"{args.update} is not a file")
    tables = measure(args)
    print("\n\n".join(marked(name, table) for name, table in tables.items()))
    if args.update:
        update(args.update, tables)


if __name__ == "__main__":
    main()
