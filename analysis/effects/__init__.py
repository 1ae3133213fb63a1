"""A lab's own question, in any experiment: effects, hypotheses, their figures and their power."""
