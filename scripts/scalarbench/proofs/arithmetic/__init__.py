"""Proves that field operations, point formulas and tables are right. See docs/checks.md."""
