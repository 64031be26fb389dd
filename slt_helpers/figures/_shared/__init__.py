"""The parts that the figures of several chapters are built from."""
