// The cards, moves and views of Preferans. The Parse functions and String convert from and to the protocol's text.

package main

import (
	"encoding/json"
	"strconv"
	"strings"
)

type PreferansSuit int

const (
	Spades PreferansSuit = iota
	Diamonds
	Hearts
	Clubs
)

const (
	preferansSuits = "SDHC"
	preferansRanks = "789TJQKA"
)

// Contract is "" where there is none.
type Contract string

const (
	ContractSpades   Contract = "spades"
	ContractDiamonds Contract = "diamonds"
	ContractHearts   Contract = "hearts"
	ContractClubs    Contract = "clubs"
	ContractBetl     Contract = "betl"
	ContractSans     Contract = "sans"
)

// ContractValues holds the number that is bid for each contract.
var ContractValues = map[Contract]int{
	ContractSpades: 2, ContractDiamonds: 3, ContractHearts: 4, ContractClubs: 5, ContractBetl: 6, ContractSans: 7,
}

type Phase string

const (
	PhaseBid      Phase = "bid"
	PhaseIgra     Phase = "igra"
	PhaseDiscard  Phase = "discard"
	PhaseContract Phase = "contract"
	PhaseDefend   Phase = "defend"
	PhaseKontra   Phase = "kontra"
	PhasePlay     Phase = "play"
	PhaseOver     Phase = "over"
)

type MoveKind string

const (
	MovePass       MoveKind = "pass"
	MoveBid        MoveKind = "bid"
	MoveHold       MoveKind = "hold"
	MoveIgra       MoveKind = "igra"
	MoveDiscard    MoveKind = "discard"
	MoveContract   MoveKind = "contract"
	MoveDefend     MoveKind = "defend"
	MoveStay       MoveKind = "stay"
	MoveCall       MoveKind = "call"
	MoveKontra     MoveKind = "kontra"
	MoveRekontra   MoveKind = "rekontra"
	MoveSubkontra  MoveKind = "subkontra"
	MoveMortkontra MoveKind = "mortkontra"
	MovePlay       MoveKind = "play"
)

type PreferansCard struct {
	Rank int // From 7 to 14, which is the ace.
	Suit PreferansSuit
}

func ParsePreferansCard(text string) PreferansCard {
	return PreferansCard{7 + placeOf(preferansRanks, text[0]), PreferansSuit(placeOf(preferansSuits, text[1]))}
}

func (card PreferansCard) String() string {
	return string([]byte{preferansRanks[card.Rank-7], preferansSuits[card.Suit]})
}

// Index is from 0 to 31, in the order of sorted lists.
func (card PreferansCard) Index() int {
	return 8*int(card.Suit) + card.Rank - 7
}

func (card *PreferansCard) UnmarshalText(text []byte) error {
	*card = ParsePreferansCard(string(text))
	return nil
}

// PreferansMove is a move such as "pass", "bid:3", "discard:7S+8H", "contract:sans" or "7S".
type PreferansMove struct {
	Kind     MoveKind
	Number   int             // From 2 to 7 for a bid or a hold.
	Contract Contract        // What a contract or a named igra names.
	Cards    []PreferansCard // The card played, or the two discarded. Another seat's discard has none.
}

func ParsePreferansMove(text string) PreferansMove {
	if len(text) == 2 {
		return PreferansMove{Kind: MovePlay, Cards: []PreferansCard{ParsePreferansCard(text)}}
	}
	word, detail, _ := strings.Cut(text, ":")
	move := PreferansMove{Kind: MoveKind(word)}
	switch move.Kind {
	case MoveDiscard:
		move.Cards = splitCards(detail, ParsePreferansCard)
	case MoveBid, MoveHold:
		number, err := strconv.Atoi(detail)
		must(err)
		move.Number = number
	default:
		move.Contract = Contract(detail)
	}
	return move
}

func (move PreferansMove) String() string {
	switch {
	case move.Kind == MovePlay:
		return move.Cards[0].String()
	case move.Number != 0:
		return string(move.Kind) + ":" + strconv.Itoa(move.Number)
	case move.Contract != "":
		return string(move.Kind) + ":" + string(move.Contract)
	default:
		return withCards(string(move.Kind), move.Cards)
	}
}

func (move *PreferansMove) UnmarshalText(text []byte) error {
	*move = ParsePreferansMove(string(text))
	return nil
}

// PreferansView is all that a seat knows. Tricks, Bula and Refas are by seat. A seat that is not known yet is nil.
type PreferansView struct {
	Dealer    int                     `json:"dealer"`
	Phase     Phase                   `json:"phase"`
	Hand      []PreferansCard         `json:"hand"`
	Bid       int                     `json:"bid"` // The highest bid, or 0 before the first.
	Declarer  *int                    `json:"declarer"`
	Talon     []PreferansCard         `json:"talon"`   // Empty unless this seat has seen it.
	Discard   []PreferansCard         `json:"discard"` // Empty unless this seat has seen it.
	Contract  Contract                `json:"contract"`
	Defending []int                   `json:"defending"` // The seats that chose to defend.
	Trick     []Played[PreferansCard] `json:"trick"`
	Tricks    []int                   `json:"tricks"`
	Bula      []int                   `json:"bula"`
	Refas     []int                   `json:"refas"`
	Supe      [][]int                 `json:"supe"` // Supe[a][b] is what seat a has written against seat b.
	History   []Played[PreferansMove] `json:"history"`

	// The rest are sent only in the traditional game.
	Igra      bool  `json:"igra"`
	Kontra    int   `json:"kontra"` // The level of doubling, 0 to 4.
	Doubler   *int  `json:"doubler"`
	Caller    *int  `json:"caller"`
	Playing   []int `json:"playing"`    // The seats that play the cards.
	RefasLeft *int  `json:"refas_left"` // Nil if they are not limited.
	RefaGiven bool  `json:"refa_given"`
}

func (view *PreferansView) UnmarshalJSON(data []byte) error {
	type fields PreferansView // It lacks this method, which would otherwise call itself.
	view.Playing = []int{0, 1, 2}
	return json.Unmarshal(data, (*fields)(view))
}
