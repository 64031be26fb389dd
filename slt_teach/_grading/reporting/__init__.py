"""Stage 4: write the tables and pages, and the files that go back into the LMS."""
