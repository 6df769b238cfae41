"""Formulas as trees that pages, print and plain text are all written from.

A formula is first read into flat rows, `from_latex` or `from_text`. `arranging` then pairs its brackets and attaches
its powers, and `stacking` builds the fractions, powers and roots that were typed on one line.
"""
