"""Those who answer decisions: bots, orders files and people."""
