"""The `heedful` command, one module a subcommand."""
