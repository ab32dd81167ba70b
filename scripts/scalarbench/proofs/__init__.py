"""Proofs of a directory, for all inputs. See docs/checks.md."""
