"""Movement (200): operational, reaction, reserve, retrograde and strategic."""
