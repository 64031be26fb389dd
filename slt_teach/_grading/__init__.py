"""`slt grade`: a class, from what was handed in to the gradebook.

`batch` is the command. It goes through four stages, each in a folder: `intake`, `running`, `record`
and `reporting`.
"""

import sys

# Jupyter imports jsonschema, which spends two seconds on this optional grammar if it is there.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
