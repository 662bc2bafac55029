"""The compiled loops. They allocate nothing and check no index: their callers do both."""
