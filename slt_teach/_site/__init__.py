"""`slt site`: the course as a static website.

build        the steps of a build, and its checks of names and links
destination  the folder that gets the site, and its record
cache        what one build keeps for the next
digests      what tells whether that is still valid

recipes      the cells, routes and files that each figure is drawn from
drawing      a process for each figure
sharing      several cores for one figure
routes       the moves that a chapter's text asks for, from a cell's metadata
settings     which settings of a figure the site holds
figures      their frames as data files, and the figure's HTML
packing      data as a script, which is all that a page on disk may load

chapters     a notebook as a page
sources      the other pages, the style sheets and the scripts
conf         Sphinx's settings
rendering    Sphinx's run
archive      the student edition as a zip
search       the text of every section, for the search page
browser/     the pages' script, which shows a figure with the modules that a notebook uses
"""
