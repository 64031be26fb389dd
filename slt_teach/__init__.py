"""The instructor's side of the `slt` command. It has no public Python names.

_assigning  `slt assign`: the students' copies of the homework and labs
_editions   `slt release`: a student edition
_site       `slt site`: the website
_grading    `slt grade`
_marking    `slt mark`
"""
