"""Proves machine code constant-time by following one run. See docs/design/constant-time.md."""
