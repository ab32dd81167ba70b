"""What the report says: the contents of each table and chart, whatever they are drawn in."""
