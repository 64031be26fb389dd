"""Stage 2: run each notebook in confinement, and judge its answers from outside.

Four processes take part, and only the last runs a student's code:

the grader          `runs` asks `workers` to run each notebook, and `scoring` gives the points
a supervisor        `supervisor` starts the two below for each notebook, and enforces the limits
the judge           `judge` holds the checks, and calls the student's functions through `remote`
a student's process `student_process` runs the cells, inside `confinement`

A student's process is a fork of its supervisor, and can read all the memory that it inherits.
So a supervisor never sees a check, a notebook, a result or the instructor's environment.
"""
