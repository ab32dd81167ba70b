"""Generators of the committed tables and assembly. Run one with `python -m generate.NAME`."""
