// Learns who at the player's table is away. That is no event of the game, so it must be asked for now and then.

import { call } from "./player.js";
import { pauseBetweenReads } from "./tab.js";

const hasCompany = ({ you, seats }) => you && seats.some(({ seat, player_id }) => player_id && seat !== you.seat);

/** Until this Feed's game is over, tells `onAbsent` the ids of the players who are not online. */
export async function followPresence(feed, onAbsent, signal) {
  while (["waiting", "playing"].includes(feed.game.status)) {
    const { game } = feed;
    if (!document.hidden && hasCompany(game)) {
      // The feed reports a game that has ended or closed meanwhile.
      const asking = call("GET", `/v1/games/${game.id}/presence`, { signal, isQuiet: true });
      const answer = await asking.catch(() => ({ seats: [] }));
      // Before the deal, seats are renumbered when somebody leaves.
      const isCurrent = game.status === "playing" || feed.game.version === game.version;
      const absent = answer.seats.filter(({ online }) => !online);
      if (isCurrent) onAbsent(absent.map(({ seat }) => game.seats[seat]?.player_id).filter(Boolean));
    }
    await pauseBetweenReads(signal);
  }
}
