"""Figures from Gibson et al. (2010) and from Zhu's talk on it, "Is Machine Learning the Wrong Name?" (2010)."""

CITATION = "Gibson et al. (2010)"

EVIDENCE = {2: {"graph": 0.249, "best mixture": 0.25}, 4: {"graph": 0.0626, "best mixture": 0.0626}}
WEIGHTS = {2: {"graph": 0.0}, 4: {"graph": 1.0}}
"""In the mean optimal mixture."""
OTHER_WEIGHTS = (0.27, 0.25, 0.22, 0.26, 0, 0)
"""The rest of that mixture with two labels. The talk does not say which kernel has which."""
LEAPS, MOVES = 17, 78
SHARES = {"vertical": 0.5, "horizontal": 0.25, "nearest-l2": 0.12, "other": 0.12, "graph": 0.0}
"""Of people with two labels. The excerpt that gives them does not say in which of the three conditions."""
CONTROL_ACCURACY = 0.46
