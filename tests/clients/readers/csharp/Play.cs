// Calls each route that a guest may, with a token and then without.
using GoFish;

var game = Environment.GetEnvironmentVariable("GAME");
var tournament = Environment.GetEnvironmentVariable("TOURNAMENT");
foreach (var token in new[] { Environment.GetEnvironmentVariable("TOKEN"), null })
{
    using var http = new HttpClient();
    http.DefaultRequestHeaders.Authorization = token is null ? null : new("Bearer", token);
    var api = new Client(http) { BaseUrl = args[0] };
    await api.List_gamesAsync(null, null, null, null, Scope.Open, null);
    await api.Read_gameAsync(game, null, null, null, null, null);
    await api.Read_recordAsync(game, null);
    await api.Read_replayAsync(game, null, null);
    // NSwag cannot read a stream, and says so once the service has answered.
    try { await api.Stream_gameAsync(game, null, null, null, null); }
    catch (ApiException error) when (error.StatusCode == 200) { }
    await api.Read_ladderAsync("match", null, null, null);
    await api.Read_tournamentAsync(tournament, null, null, null, null);
    await api.Read_tournament_roundAsync(tournament, 1, null);
    Console.WriteLine(await api.Read_tournament_csvAsync(tournament, null));
}
