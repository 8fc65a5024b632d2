// A whole game with the generated Go client: go run . [URL]
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net/http"
	"os"

	"play/gofish"
)

func ok[T any](answer T, _ *http.Response, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return answer
}

func main() {
	config := gofish.NewConfiguration()
	config.Servers[0].URL = "http://localhost:8000"
	if len(os.Args) > 1 {
		config.Servers[0].URL = os.Args[1]
	}
	api := gofish.NewAPIClient(config)
	player := ok(api.PlayersAPI.SignUp(context.Background()).NameBody(gofish.NameBody{Name: "Ada"}).Execute())
	asAda := context.WithValue(context.Background(), gofish.ContextAccessToken, player.Token)

	table := gofish.NewGameBody{Bots: []string{"medium", "medium"}}
	game := ok(api.GamesAPI.CreateGame(asAda).NewGameBody(table).Execute())
	for {
		for _, event := range game.Events {
			fmt.Println(event.Text)
		}
		can := game.You.Get().Can.Ask.Get()
		if can == nil {
			break
		}
		move := gofish.AskBody{Rank: can.Ranks[int(game.Version)%len(can.Ranks)], Target: can.Targets[0]}
		game = ok(api.MovesAPI.Ask(asAda, game.Id).IdempotencyKey(rand.Text()).AskBody(move).Execute())
	}
	fmt.Printf("Game %s is %s.\n", game.Id, game.Status)
}
