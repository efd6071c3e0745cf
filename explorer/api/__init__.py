"""The functions that users call, which take any kind of input."""
