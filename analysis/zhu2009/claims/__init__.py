"""The 2009 paper's five observations: their rules, their evidence, and the published values."""
