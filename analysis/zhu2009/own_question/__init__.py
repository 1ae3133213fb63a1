"""A lab's own question: its hypotheses, and one test for each factor over the whole study."""
