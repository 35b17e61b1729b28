"""One module per scenario, each with a `run(options, report)`."""
