"""Makes the bots' data files again, and measures the bots. Run it from a clone, as `python -m tuning`."""
