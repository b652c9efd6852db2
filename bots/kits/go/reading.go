// What the two games share in reading their types from JSON and from text.

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"
)

// Played is a card or a move, with the seat that played it.
type Played[T any] struct {
	Seat int
	What T
}

func (played *Played[T]) UnmarshalJSON(pair []byte) error {
	return json.Unmarshal(pair, &[2]any{&played.Seat, &played.What})
}

func placeOf(letters string, letter byte) int {
	place := strings.IndexByte(letters, letter)
	if place < 0 {
		log.Panicf("%q is not one of %s", letter, letters)
	}
	return place
}

// splitCards reads cards such as "3B+4K".
func splitCards[Card any](text string, parse func(string) Card) []Card {
	if text == "" {
		return nil
	}
	var cards []Card
	for _, word := range strings.Split(text, "+") {
		cards = append(cards, parse(word))
	}
	return cards
}

// withCards writes a move such as "7D:3B+4K", or only its first word if there are no cards.
func withCards[Card fmt.Stringer](word string, cards []Card) string {
	separator := ":"
	for _, card := range cards {
		word += separator + card.String()
		separator = "+"
	}
	return word
}
