"""A table's plot, as SVG."""

from collections.abc import Iterator
from html import escape

from .results import Plot, Table, shown

# Okabe and Ito's, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999")
WIDTH, BAR, GAP, LEFT, RIGHT = 900, 15, 8, 250, 110
SPAN = WIDTH - LEFT - RIGHT


def figure(table: Table, plot: Plot) -> str:
    """Bars for the plot's columns, in a group for each row."""
    indices = [table.columns.index(name) for name in plot.series]
    rows = [[row[index] for index in indices] for row in table.rows]
    numbers = [[cell if isinstance(cell, int | float) else None for cell in row] for row in rows]
    largest = max((value or 0 for row in numbers for value in row), default=0) or 1
    height = BAR * (1 if plot.shares else len(indices))

    shapes = []
    for number, (row, values) in enumerate(zip(table.rows, numbers, strict=True)):
        y = number * (height + GAP)
        label = ", ".join(map(shown, row[: plot.label_columns]))
        shapes.append(_text(LEFT - GAP, y + (height - BAR) / 2, label, "end"))
        shapes += _shares(y, values) if plot.shares else _bars(y, values, largest)
    legend = "".join(
        f'<span><i style="background:{colour}"></i>{escape(name)}</span>'
        for name, colour in zip(plot.series, COLOURS, strict=False)
    )
    return (
        f"<figure><figcaption><b>{escape(plot.unit)}</b>{legend}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {len(rows) * (height + GAP)}" role="img"'
        f' aria-label="{escape(table.title)}">{"".join(shapes)}</svg></figure>'
    )


def _bars(y: float, values: list[int | float | None], largest: float) -> Iterator[str]:
    for index, value in enumerate(values):
        if value is not None:
            width = SPAN * value / largest
            yield _rectangle(LEFT, y + index * BAR, width, index)
            yield _text(LEFT + width + GAP / 2, y + index * BAR, shown(value))


def _shares(y: float, values: list[int | float | None]) -> Iterator[str]:
    total = sum(value or 0 for value in values)
    x: float = LEFT
    for index, value in enumerate(values):
        if value:
            yield _rectangle(x, y, SPAN * value / total, index)
            x += SPAN * value / total
    yield _text(x + GAP / 2, y, shown(total))


def _rectangle(x: float, y: float, width: float, series: int) -> str:
    size = f'width="{width:.1f}" height="{BAR - 1}"'
    return f'<rect x="{x:.1f}" y="{y}" {size} fill="{COLOURS[series]}"/>'


def _text(x: float, top: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{top + BAR - 4}" text-anchor="{anchor}">{escape(text)}</text>'
