"""Stage 1: take the files in. Find out who handed in what, and which copy counts."""
