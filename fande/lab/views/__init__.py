"""The lab's results as text, JSON, CSV and HTML."""
