"""Prints figures as a Markdown table, a row at a time, ready for docs/performance.md."""

LABEL_WIDTH = 16


class Table:
    """The first column holds labels, and the others figures."""

    def __init__(self, label: str, *headings: str) -> None:
        self.widths = [len(heading) for heading in headings]
        self.row(label, *headings)
        self.row("---", *("---" for _ in headings))

    def row(self, label: str, *cells: str) -> None:
        padded = (cell.rjust(width) for cell, width in zip(cells, self.widths, strict=True))
        print("|", " | ".join([label.ljust(LABEL_WIDTH), *padded]), "|", flush=True)
