"""How the report looks: a module for each format."""
