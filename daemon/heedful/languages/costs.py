"""What it costs a reading to depart from the words as they were said. The cheapest reading wins."""

COURTESY_COST = 0.02
SOFT_COST = 0.15
INFLECTION_COST = 0.2
GUESS_COST = 0.7
MISHEARD_COST = 0.9
REPAIR_COST = 3.0
UNKNOWN_COST = 10.0
NEVER = 4 * UNKNOWN_COST
