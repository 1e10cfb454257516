"""What the game is played with: the map, counters, scenario, figures and position."""
