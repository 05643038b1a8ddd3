"""Race the programs that build_wasm3.sh builds, and tabulate them for report.py."""
import argparse
import subprocess

import race

Table = tuple[list[str], list[list[str]]]

ENGINES = ["wasmtime", "node", "ingot"]
TIMED = {"trees": "trees", "churn": "churn", "throws": "throws", "bytecode": "bytecode32"}
BOTH_WIDTHS = ["search", "hash", "bytecode"]
MIB = 1 << 20


def fastest(variants: list[tuple[str, str, list[str]]], args: argparse.Namespace) -> list[float]:
    """Return the seconds of each (engine, program, arguments). They take turns, and must all print the same."""
    entries = {f"{name} {' '.join(argv)} on {engine}": race.prepare(engine, name, {"args": argv}, args) for engine, name, argv in variants}
    race.take_turns(variants[0][1], entries, {}, args)
    return [min(entry.seconds) for entry in entries.values()]


def run_time(results: dict[str, dict[str, race.Entry]]) -> Table:
    rows = []
    for name, entries in results.items():
        seconds = {engine: min(entry.seconds) for engine, entry in entries.items()}
        ratios = [seconds["ingot"] / seconds[peer] for peer in ENGINES[:-1]]
        rows.append([name, *(f"{s:.3f}" for s in seconds.values()), *(f"{r:.2f}" for r in ratios)])
    return ["program", *ENGINES, *(f"ingot ÷ {peer}" for peer in ENGINES[:-1])], rows


def peak_memory(churn: dict[str, race.Entry]) -> Table:
    rows = []
    for engine, entry in churn.items():
        live = int(entry.output.split()[0]) / MIB
        rows.append([engine, f"{live:.1f}", f"{entry.run_mib:.1f}", f"{entry.run_mib / live:.1f}"])
    return ["engine", "live MiB", "peak MiB", "peak ÷ live"], rows


def threads(args: argparse.Namespace) -> Table:
    one, two = fastest([("ingot", "threads", [count]) for count in ("1", "2")], args)
    return ["program", "1 thread", "2 threads", "speed-up"], [["threads", f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}"]]


def widths(args: argparse.Namespace) -> Table:
    header, rows = ["program"], []
    for engine in ("wasmtime", "ingot"):
        header += [f"{engine} 32", f"{engine} 64", "64 ÷ 32"]
    for name in BOTH_WIDTHS:
        seconds = fastest([(engine, f"{name}{bits}", []) for engine in ("wasmtime", "ingot") for bits in (32, 64)], args)
        pairs = zip(seconds[::2], seconds[1::2])
        rows.append([name, *(cell for narrow, wide in pairs for cell in (f"{narrow:.3f}", f"{wide:.3f}", f"{wide / narrow:.2f}"))])
    return header, rows


def version(args: argparse.Namespace, peer: str, question: str) -> str:
    return subprocess.run([args.peers / "bin" / peer, question], check=True, capture_output=True, text=True).stdout.strip()


def tables(args: argparse.Namespace) -> dict[str, Table]:
    args = argparse.Namespace(**vars(args) | {"corpus": args.corpus.with_name("wasm3"), "engines": ENGINES, "recompile": True})
    results = {title: race.race(name, {}, args) for title, name in TIMED.items()}
    peers = [version(args, "wasmtime", "version"), version(args, "node", "--version"), str(args.runs)]
    return {
        "wasm3-peers": (["Wasmtime", "Node.js", "runs"], [peers]),
        "wasm3-run-time": run_time(results),
        "wasm3-memory": peak_memory(results["churn"]),
        "wasm3-threads": threads(args),
        "wasm3-memory64": widths(args),
    }
