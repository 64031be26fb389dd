"""What makes the topics right at the edges: checks, ties, rank, far tails and memory."""
