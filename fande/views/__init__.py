"""Showing games and results: text, JSON, pages and the map drawing."""
