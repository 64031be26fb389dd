"""Stage 3: keep the scores, answers and marks of the class, from one run to the next."""
