"""The subcommands of bench/run, one module each."""
