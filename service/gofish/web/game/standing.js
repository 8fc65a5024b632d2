// Where the viewer stands in a Game.

export const isMyMove = ({ turn, you }) => Boolean(turn && turn.seat === you?.seat);

/** Whether a stand-in holds the viewer's seat. */
export const isAway = ({ seats, you }) => Boolean(you && seats[you.seat].stand_in);

/** The host has powers only at a table that a player opened. An instance yet to be upgraded sends no organizer. */
export const hasHost = ({ organizer = "player" }) => organizer === "player";

/** Whether the viewer was removed after the deal, from when on seats keep their numbers. */
export function isRemoved({ you }, log) {
  const sinceDeal = log.slice(log.findIndex(({ type }) => type === "started"));
  return sinceDeal.some(({ type, reason, seat }) => type === "left" && reason === "removed" && seat === you?.seat);
}
