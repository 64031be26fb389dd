"""Copying, fitting and scoring any learner, for `selection` and the workbench."""
