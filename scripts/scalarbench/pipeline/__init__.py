"""From patterns to programs that are built, checked and ready to be timed."""
