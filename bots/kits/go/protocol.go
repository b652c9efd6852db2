// The bot's side of the protocol: one JSON request to a line on stdin, and one reply to each on stdout.

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math"
	"os"
)

// Ask is a request for a move.
type Ask[View, Move any] struct {
	Match  int64  `json:"match"` // Identifies the match. One process plays many at once.
	Deal   int    `json:"deal"`
	Seat   int    `json:"seat"`
	Seed   int64  `json:"seed"`
	TimeMs int    `json:"time_ms"`
	BankMs int    `json:"bank_ms"` // What is left of the time bank, or 0 if the run has none.
	View   View   `json:"view"`
	Legal  []Move `json:"legal"`

	Rules   map[string]any  `json:"-"` // Every option of the game, such as Rules["players"].(float64).
	Options map[string]any  `json:"-"` // The bot's own options.
	Request json.RawMessage `json:"-"` // The request as it came, for any other field.
}

// Stats holds at most 8 names of at most 32 characters. NaN and infinities are left out.
type Stats map[string]float64

type Choice[Move any] struct {
	Move  Move
	Note  string // It is cut to 200 characters.
	Stats Stats
}

type hello struct {
	Game    string         `json:"game"`
	Rules   map[string]any `json:"rules"`
	Options map[string]any `json:"options"`
}

type reply struct {
	ID    int64  `json:"id"`
	Move  string `json:"move,omitempty"`
	Note  string `json:"note,omitempty"`
	Stats Stats  `json:"stats,omitempty"`
	Error string `json:"error,omitempty"`
}

// Player answers an `act` of one game.
type Player func(request json.RawMessage, greeting hello) reply

func player[View any, Move fmt.Stringer](choose func(*Ask[View, Move]) Choice[Move]) Player {
	return func(request json.RawMessage, greeting hello) reply {
		ask := Ask[View, Move]{Rules: greeting.Rules, Options: greeting.Options, Request: request}
		must(json.Unmarshal(request, &ask))
		choice := choose(&ask)
		finite := Stats{}
		for name, value := range choice.Stats {
			if !math.IsNaN(value) && !math.IsInf(value, 0) {
				finite[name] = value
			}
		}
		return reply{Move: choice.Move.String(), Note: choice.Note, Stats: finite}
	}
}

// serve answers requests until the input ends. A game that has no player is refused.
func serve(players map[string]Player) {
	input := json.NewDecoder(os.Stdin)
	output := json.NewEncoder(os.Stdout) // It writes each reply at once, as one line.
	var greeting hello
	for {
		var request json.RawMessage
		err := input.Decode(&request)
		if err == io.EOF {
			return
		}
		must(err)
		var header struct {
			Type string `json:"type"`
			ID   int64  `json:"id"`
		}
		must(json.Unmarshal(request, &header))
		var answer reply
		switch header.Type {
		case "hello":
			greeting = hello{}
			must(json.Unmarshal(request, &greeting))
			if players[greeting.Game] == nil {
				answer.Error = "this bot does not play " + greeting.Game
			}
		case "act":
			answer = players[greeting.Game](request, greeting)
		}
		answer.ID = header.ID
		must(output.Encode(answer))
	}
}

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}
