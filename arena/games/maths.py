"""Compiled code uses the C library's functions, named in maths.pxd, in place of these."""

from math import exp, log, sqrt

__all__ = ["exp", "log", "sqrt"]
