"""Unknown words and integers as Z3 takes them."""
