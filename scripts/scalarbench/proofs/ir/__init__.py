"""Reads LLVM IR, and turns its functions into Python."""
