"""The instructor's own course: which notebooks, in which order, and how many weeks are out.

`slt release`, `slt site` and `slt book` all get their pages from `course.choose_course`.

contents    the notebooks that a plan may list, and the chapters that each one needs
plan_file   `course.toml`, and the mistakes that it may have
own_files   the instructor's own notebooks, and the files that they use
extent      how much of the course was asked for, now or by an earlier run
markdown    links and plain text in Markdown
links       a notebook's text, made to fit the notebooks that are released with it
schedule    the page that lists the weeks
course      all of these together
"""
