"""`slt grade`: a whole class, from what was handed in to the reports.

submissions   who handed in which files
notebooks     which of a student's files to grade, its code and its written answers
running       otter's run of one notebook, under limits
sheets        grades.csv, and the sheets of marks
pages         feedback, the written answers and the summary
batch         all of that, on every core, remembering what is done
"""

import sys

# Jupyter imports jsonschema, which spends two seconds on this optional grammar if it is there.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
