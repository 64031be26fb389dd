"""Stage 2: run each notebook, under limits on time and memory."""
