"""A workbook that a test exports, writes in and imports."""

from openpyxl import load_workbook

REVIEWS = "Review queue"


class Book:
    def __init__(self, cli, team, path):
        self.cli, self.team, self.path = cli, team, path

    def export(self, *flags, by=None, exits=0):
        return self.cli(by or self.team.admin, "sheet", "export", self.path, *flags, exits=exits)

    def rows(self, title):
        header, *rows = load_workbook(self.path)[title].values
        return [dict(zip(header, row, strict=True)) for row in rows]

    def write(self, title, name, **cells):
        book = load_workbook(self.path)
        header = [cell.value for cell in book[title][1]]
        row = next(row for row in book[title].iter_rows() if row[0].value == name)
        for column, value in cells.items():
            row[header.index(column)].value = value
        book.save(self.path)

    def forget(self):
        """As if the file had been sent on, so that only the cluster knows what was done."""
        self.path.with_name(f".{self.path.name}.imported").unlink(missing_ok=True)

    def take(self, *flags, by=None, exits=0):
        """Imports. Returns "result: message" by Intent."""
        arguments = "sheet", "import", self.path, "--yes", "-o", "json", *flags
        self.said = self.cli(by or self.team.author, *arguments, exits=exits)
        return {c["intent"]: f"{c['result']}: {c['message']}" for c in self.said["commands"]}
