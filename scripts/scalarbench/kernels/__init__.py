"""Benchmarks of field and point operations. Each module here has a list `SETS` of KernelSet."""
