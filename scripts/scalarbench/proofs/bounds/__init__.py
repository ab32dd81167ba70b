"""Proves limb bounds by running the C on ranges and polynomials. See docs/design/bounds.md."""
