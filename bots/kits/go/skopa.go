// The cards, moves and views of Skopa. The Parse functions and String convert from and to the protocol's text.

package main

import (
	"strconv"
	"strings"
)

type SkopaSuit int

const (
	Bate SkopaSuit = iota
	Dinari
	Kupe
	Spade
)

const skopaSuits = "BDKS"

type SkopaCard struct {
	Value int // From 1 to 10.
	Suit  SkopaSuit
}

func ParseSkopaCard(text string) SkopaCard {
	last := len(text) - 1
	value, err := strconv.Atoi(text[:last])
	must(err)
	return SkopaCard{value, SkopaSuit(placeOf(skopaSuits, text[last]))}
}

func (card SkopaCard) String() string {
	return strconv.Itoa(card.Value) + string(skopaSuits[card.Suit])
}

// Index is from 0 to 39, in the order of sorted lists.
func (card SkopaCard) Index() int {
	return 4*(card.Value-1) + int(card.Suit)
}

func (card *SkopaCard) UnmarshalText(text []byte) error {
	*card = ParseSkopaCard(string(text))
	return nil
}

// SkopaMove is a move such as "7D:3B+4K", which plays a card and takes two, or "7D", which lays it down.
type SkopaMove struct {
	Card  SkopaCard
	Taken []SkopaCard
}

func ParseSkopaMove(text string) SkopaMove {
	card, taken, _ := strings.Cut(text, ":")
	return SkopaMove{ParseSkopaCard(card), splitCards(taken, ParseSkopaCard)}
}

func (move SkopaMove) String() string {
	return withCards(move.Card.String(), move.Taken)
}

func (move *SkopaMove) UnmarshalText(text []byte) error {
	*move = ParseSkopaMove(string(text))
	return nil
}

// SkopaView is all that a seat knows. Piles, Sweeps, Score and Points are by side; with four players, side = seat % 2.
type SkopaView struct {
	Dealer      int                 `json:"dealer"`
	Hand        []SkopaCard         `json:"hand"`
	Table       []SkopaCard         `json:"table"`
	Stock       int                 `json:"stock"` // The number of cards still to be dealt.
	Piles       [][]SkopaCard       `json:"piles"`
	Sweeps      []int               `json:"sweeps"`
	Score       []int               `json:"score"`        // The score before this deal.
	LastCapture *int                `json:"last_capture"` // The side that last took cards, or nil.
	History     []Played[SkopaMove] `json:"history"`
	Points      []int               `json:"points"` // Empty until the deal is scored.
}
