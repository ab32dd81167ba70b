"""What each function of a field or a curve is said to compute."""
