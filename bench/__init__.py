"""The benchmark suite of the server: `python -m bench --help`."""
