"""The data behind lists, tables and trees: how it is read, sorted, filtered and selected. It knows no actors."""
