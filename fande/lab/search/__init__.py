"""The search for a better set-up: layouts, changes to them, and the race that picks among them."""
