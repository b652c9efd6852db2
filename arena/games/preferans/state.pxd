from arena.games cimport bits
from arena.games.preferans.codes cimport json_of, legal_moves, make_move, view_of
from arena.games.preferans.deal cimport Deal
from arena.games.preferans.ledger cimport Ledger
