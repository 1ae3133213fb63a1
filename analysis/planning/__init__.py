"""How many people a study needs: one planner, for the goals that an experiment's part gives it."""
