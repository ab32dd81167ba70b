"""Turns a ladder step written in C into scheduled assembly. See docs/design/scheduler.md."""
