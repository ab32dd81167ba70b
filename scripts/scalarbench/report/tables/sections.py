"""The report's sections, and the pages that they go on."""

from dataclasses import dataclass

from scalarbench.report.tables.cells import Table
from scalarbench.report.tables.charts import Chart


@dataclass(frozen=True)
class Page:
    # From the report's folder.
    path: str
    title: str
    # What it holds.
    subject: str = ""


FRONT = Page("README.md", "Results")


@dataclass
class Section:
    heading: str
    parts: list[Table | Chart]
    # In Markdown.
    text: str = ""
    page: Page = FRONT
