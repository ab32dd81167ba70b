"""`check --deep`: a module for each check, with its C driver. See docs/checks.md."""
