"""All of the guessing. From a table's first rows it makes a `Schema`, or else a question."""
