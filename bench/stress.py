"""Measure how compile time and memory grow on the shapes of shapes.py."""
import subprocess
import sys
import tempfile
from pathlib import Path

import race
import shapes

GROWTH = 10


def cost(ingot: str, shape: str, size: int) -> tuple[float, float]:
    """Return the CPU seconds and MiB of compiling a shape, once its result has been seen to be right."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        # Another process writes it, so that this one stays small: a child inherits its peak memory.
        status = int(race.execute([sys.executable, shapes.__file__, shape, str(size), "shape.wasm"], work)[3])
        _, cpu, mib, _ = race.execute([ingot, "build", "shape.wasm"], work)
        if (found := subprocess.run(["./shape"], cwd=work, timeout=60).returncode) != status:
            sys.exit(f"{shape} {size} exited with {found}, want {status}")
    return cpu, mib


def table(ingot: str) -> tuple[list[str], list[list[str]]]:
    rows = []
    for shape, (_, usual) in shapes.SHAPES.items():
        small, (large, mib) = cost(ingot, shape, usual)[0], cost(ingot, shape, GROWTH * usual)
        rows.append([shape, f"{usual:,}", f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}", f"{mib:,.0f}"])
    return ["shape", "usual size", "CPU s", f"CPU s at {GROWTH}×", "growth", f"MiB at {GROWTH}×"], rows
