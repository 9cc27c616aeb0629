"""What lets rooms outlive their process: commands and snapshots, committed in groups."""
