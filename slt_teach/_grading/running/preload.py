"""Imported only by the server from which the supervisors are forked, and before anything else."""

import gc
import importlib
import os
import sys

from .job_count import ONE_THREAD

if sys.platform != "win32":
    os.setsid()  # it outlasts a closed terminal, and ends when its last client has gone
os.environ |= ONE_THREAD  # the libraries read this as they load
os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the debugger prints a warning as it loads

# Not Matplotlib, which must see the kernel's backend as it loads, nor the course's own topics,
# which a notebook could then use without importing them.
_LIBRARIES = ["ipykernel.debugger", "scipy.stats", "sklearn.base", "sklearn.utils.multiclass"]
for _name in f"{__package__}.supervisor", f"{__package__}.kernel", *_LIBRARIES:
    importlib.import_module(_name)
_nbformat = importlib.import_module("nbformat")
_nbformat.validate(_nbformat.v4.new_notebook())  # this compiles its schema, which is slow
gc.freeze()  # a collection in a fork would copy every page that it looked at
