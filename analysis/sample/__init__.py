"""From sessions to the people who count: the analysis plan, refusals, exclusions, flags, series and fields."""
