from arena.games cimport bits
from arena.games.skopa.codes cimport code_of, json_of, legal_moves, play_stored, view_of
from arena.games.skopa.kernel cimport Deal
