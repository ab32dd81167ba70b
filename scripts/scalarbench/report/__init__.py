"""From run files and published figures to tables, verdicts and charts. See docs/report.md."""
