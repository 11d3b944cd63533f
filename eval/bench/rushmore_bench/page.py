"""The results as one page, which loads nothing and runs nothing."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from . import plot
from .results import Results, Table, is_numeric, shown

STYLE = Path(__file__).with_name("page.css")
METHOD = (
    "Each figure was measured in this run, in guest instructions on an emulated i.MX6, with both"
    " worlds counted. Instructions are not cycles: they leave out cache misses and the time that"
    " devices take. A figure from a paper, or an estimate, says so."
)


def document(results: Results) -> str:
    """The whole report, as HTML."""
    setting = "".join(f"<dt>{escape(k)}<dd>{escape(v)}" for k, v in results.setting.items())
    errors = "".join(
        f'<h2 class="failed">{escape(part)} failed</h2><pre>{escape(cause)}</pre>'
        for part, cause in results.errors.items()
    )
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width">',
            f"<title>Rushmore's benchmark</title><style>{STYLE.read_text()}</style>",
            "<h1>Rushmore's benchmark</h1>",
            f'<p class="{"passed" if results.passed else "failed"}">{escape(results.verdict)}</p>',
            f"<p>{METHOD}</p><dl>{setting}</dl>{errors}",
            *map(_section, results.all_tables()),
            "</html>\n",
        ]
    )


def _section(table: Table) -> str:
    classes = [' class="number"' * is_numeric(table, i) for i in range(len(table.columns))]

    def row(tag: str, cells: Iterable[str], missed: bool = False) -> str:
        pairs = zip(classes, cells, strict=True)
        start = '<tr class="failed">' if missed else "<tr>"
        return start + "".join(f"<{tag}{kind}>{escape(text)}</{tag}>" for kind, text in pairs)

    body = "\n".join(row("td", map(shown, cells), cells[-1] == "MISSED") for cells in table.rows)
    return (
        f"<h2>{escape(table.title)}</h2><p>{escape(table.note)}</p>"
        f"{plot.figure(table, table.plot) if table.plot else ''}"
        f'<div class="scrolls"><table>{row("th", table.columns)}\n{body}</table></div>'
    )
