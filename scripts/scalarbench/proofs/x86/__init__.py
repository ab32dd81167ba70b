"""Reads x86-64 machine code, and runs it on unknown words."""
