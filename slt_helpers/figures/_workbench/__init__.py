"""The figures that take any learner.

on_data.py, simulations.py   the four public functions
vary.py                      makes controls from the argument `vary`
problems.py                  splits the data, and measures one fit
bench.py                     keeps the measurements, and lists those still to be made
layout.py, ticks.py          draw the figure, and its curves along a control
views.py                     draws one fit
"""
