"""Compiles the core with mypyc as fande is installed. docs/architecture.md says how, and what it asks of the core."""
