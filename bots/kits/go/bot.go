// A bot for Skopa and Preferans. Change the `choose` functions; os.Stderr and the log package write to the run's log.
//
// Each returns one of ask.Legal, and may add a note to show beside it in replays, and stats, which are named numbers.
// ask.View is all that this seat knows. For chance, start from ask.Seed.
package main

import "fmt"

// Take as many cards as possible.
func chooseSkopa(ask *Ask[SkopaView, SkopaMove]) Choice[SkopaMove] {
	best := ask.Legal[0]
	for _, move := range ask.Legal {
		if len(move.Taken) > len(best.Taken) {
			best = move
		}
	}
	note := fmt.Sprintf("takes %d of %d", len(best.Taken), len(ask.View.Table))
	return Choice[SkopaMove]{Move: best, Note: note, Stats: Stats{"considered": float64(len(ask.Legal))}}
}

// Pass, stay, and play the last card that is allowed. The first move is a pass in igra and kontra too.
func choosePreferans(ask *Ask[PreferansView, PreferansMove]) Choice[PreferansMove] {
	if ask.View.Phase == PhaseDefend || ask.View.Phase == PhasePlay {
		return Choice[PreferansMove]{Move: ask.Legal[len(ask.Legal)-1]}
	}
	return Choice[PreferansMove]{Move: ask.Legal[0]}
}

func main() {
	serve(map[string]Player{
		"skopa":     player(chooseSkopa),
		"preferans": player(choosePreferans),
	})
}
