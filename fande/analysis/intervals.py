"""The 95% interval of a chance."""

from math import sqrt

Z = 1.959964


def wilson(share: float, samples: float) -> tuple[float, float]:
    """Wilson's interval, which stays honest near 0 and 1."""
    pull = Z * Z / samples
    centre, reach = share + pull / 2, sqrt(pull * share * (1 - share) + pull * pull / 4)
    return (centre - reach) / (1 + pull) if share > 0 else 0.0, (centre + reach) / (1 + pull) if share < 1 else 1.0
