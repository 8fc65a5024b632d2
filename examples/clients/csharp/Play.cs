// A whole game with the generated C# client: dotnet bin/Play.dll [URL]
using GoFish;

using var http = new HttpClient();
var api = new Client(http) { BaseUrl = args.FirstOrDefault() ?? "http://localhost:8000" };
var player = await api.Sign_upAsync(null, new NameBody { Name = "Ada" });
http.DefaultRequestHeaders.Authorization = new("Bearer", player.Token);

var game = await api.Create_gameAsync(null, null, null, new NewGameBody { Bots = [Bots.Medium, Bots.Medium] });
while (true)
{
    foreach (var happened in game.Events) Console.WriteLine(happened.Text);
    if (game.You.Can.Ask is not { } can) break;
    var move = new AskBody { Rank = can.Ranks.ElementAt(game.Version % can.Ranks.Count), Target = can.Targets.First() };
    game = await api.AskAsync(game.Id, null, null, Guid.NewGuid().ToString(), move);
}
Console.WriteLine($"Game {game.Id} is {game.Status}.");
