"""What any program needs, and knows nothing of the experiments: errors, safe writes, tables and progress."""
