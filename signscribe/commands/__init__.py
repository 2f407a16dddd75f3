"""One module a subcommand, each with `add_arguments` and `run`. Heavy imports go in `run`."""
