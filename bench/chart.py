"""Draw run times, relative to a baseline engine, as an SVG dot chart."""
import math
from html import escape

COLOURS = {"ingot": "#d9480f", "native": "#2b8a3e", "wasm2c": "#1971c2", "wasmer-llvm": "#9c36b5", "wazero": "#868e96"}
TICKS = [0.125, 0.25, 0.5, 1, 2, 4, 8]
LEFT, TOP, WIDTH, ROW = 90, 64, 600, 26


def position(ratio: float) -> float:
    """Place a ratio on a logarithmic axis, so that twice as fast mirrors twice as slow."""
    clamped = min(max(ratio, TICKS[0]), TICKS[-1])
    return round(LEFT + WIDTH * math.log(clamped / TICKS[0]) / math.log(TICKS[-1] / TICKS[0]), 1)


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x: float, y: float, engine: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{6 if engine == "ingot" else 4}" fill="{COLOURS[engine]}"/>'


def draw(seconds: dict[str, dict[str, float]], baseline: str) -> str:
    bottom = TOP + ROW * len(seconds)
    engines = [engine for engine in COLOURS if any(engine in row for row in seconds.values())]
    shapes = [text(LEFT, 20, f"Run time ÷ {baseline}: further left is faster", "start")]
    for i, engine in enumerate(engines):
        shapes += [dot(LEFT + 6 + 115 * i, 40, engine), text(LEFT + 17 + 115 * i, 44, engine, "start")]
    for tick in TICKS:
        x, shade = position(tick), "#343a40" if tick == 1 else "#dee2e6"
        shapes += [f'<path d="M{x} {TOP - 6}V{bottom}" stroke="{shade}"/>', text(x, bottom + 16, f"{tick:g}", "middle")]
    for i, (name, row) in enumerate(seconds.items()):
        y = TOP + ROW * i + ROW // 2
        shapes += [f'<path d="M{LEFT} {y}h{WIDTH}" stroke="#f1f3f5"/>', text(LEFT - 12, y + 4, name, "end")]
        shapes += [dot(position(row[engine] / row[baseline]), y, engine) for engine in engines if engine in row]
    size = f'width="{LEFT + WIDTH + 20}" height="{bottom + 28}"'
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        f'<rect {size} fill="white"/>', *shapes, "</svg>\n",
    ])
