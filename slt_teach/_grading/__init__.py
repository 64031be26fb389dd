"""`slt grade`: a class, from what was handed in to the gradebook.

`batch` is the command. It goes through four stages, each in a folder:

intake      who handed in which files, and which copy counts
running     the notebooks, each under limits on time and memory
record      the scores, answers and marks, which are kept from one run to the next
reporting   the tables and pages, and the files that go back into the LMS
"""

import sys

# Jupyter imports jsonschema, which spends two seconds on this optional grammar if it is there.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
