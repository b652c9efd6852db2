"""Estimators of ratings and their confidence intervals. docs/statistics.md gives the methods.

Three terms are the arena's own. A block is a set of matches on the same cards, and is the unit of sampling. A pool is
a group of bots that are linked by meetings. The swing is how far one lopsided block moves a gap, and sets a floor under
the variance when a few results happen to agree.
"""
