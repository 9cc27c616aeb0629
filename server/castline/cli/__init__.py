"""The `castline` command."""
