// Calls each route that a guest may, with a token and then without.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"

	"play/gofish"
)

func ok[T any](answer T, response *http.Response, err error) T {
	if err != nil {
		log.Fatal(response.Request.URL, err)
	}
	return answer
}

func main() {
	config := gofish.NewConfiguration()
	config.Servers[0].URL = os.Args[1]
	api := gofish.NewAPIClient(config)
	game, tournament, guest := os.Getenv("GAME"), os.Getenv("TOURNAMENT"), context.Background()
	for _, caller := range []context.Context{context.WithValue(guest, gofish.ContextAccessToken, os.Getenv("TOKEN")), guest} {
		ok(api.GamesAPI.ListGames(caller).Scope("open").Execute())
		ok(api.GamesAPI.ReadGame(caller, game).Execute())
		ok(api.GamesAPI.ReadRecord(caller, game).Execute())
		ok(api.ReplaysAPI.ReadReplay(caller, game).Execute())
		ok(api.LiveAPI.StreamGame(caller, game).Execute())
		ok(api.ResultsAPI.ReadLadder(caller, "match").Execute())
		ok(api.TournamentsAPI.ReadTournament(caller, tournament).Execute())
		ok(api.TournamentsAPI.ReadTournamentRound(caller, tournament, 1).Execute())
		fmt.Println(ok(api.TournamentsAPI.ReadTournamentCsv(caller, tournament).Execute()))
	}
}
