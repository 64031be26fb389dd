"""`slt grade` and `slt mark`: a class, from what was handed in to the gradebook.

Who handed in what:  files, names, lms, submissions, roster, versions
What they wrote:     notebooks, editions, changes, answers, copies
Running it:          runs, running, kernel
What is kept:        results, record, folder, migration
Marks from people:   sheets, spreadsheets, and the package `_marking` beside this one
What is written:     reports, pages, markup
Back into the LMS:   gradebook, exports, tables, matching, returns
The two commands:    batch, marking
"""

import sys

# Jupyter imports jsonschema, which spends two seconds on this optional grammar if it is there.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
