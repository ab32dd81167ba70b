"""Build, check and time competing elliptic-curve scalar multiplications."""
