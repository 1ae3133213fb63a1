"""Pure functions that no experiment owns: intervals, tests, one comparison of groups, the record of a claim."""
