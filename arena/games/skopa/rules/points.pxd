cimport cython

from arena.games.bits cimport Mask
from arena.games.skopa.rules.kernel cimport extra_points, point_winner

@cython.locals(first=Mask, second=Mask, third=Mask, points=list, point=int, winner=int, bit=int)
cpdef list deal_points(list piles, list sweeps, int variant)
