"""What a study can know of a rule without running it: its own loss."""
