"""`slt site`: the course as a static website.

routes     the moves that a chapter's text asks for, from a cell's metadata
settings   which settings of a figure the site holds
figures    their frames as data files, and the figure's HTML
packing    data as a script, which is all that a page on disk may load
chapters   a notebook as a page
conf       Sphinx's settings
build      the other pages, and Sphinx's run
browser/   the pages' script, which shows a figure with the modules that a notebook uses
"""
