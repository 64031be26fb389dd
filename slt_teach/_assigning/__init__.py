"""From the sources in `instructor/` to the students' copies and the zips for Gradescope."""
