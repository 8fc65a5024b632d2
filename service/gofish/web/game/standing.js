// Where the viewer stands in a Game.

export const isMyMove = ({ turn, you }) => Boolean(turn && turn.seat === you?.seat);

/** Whether a stand-in holds the viewer's seat. */
export const isAway = ({ seats, you }) => Boolean(you && seats[you.seat].stand_in);

/** Whether bots and stand-ins hold every other seat. The game then ends if the viewer leaves or loses theirs. */
export const isLastPerson = ({ seats, you }) =>
  seats.every(({ seat, bot, stand_in }) => bot || stand_in || seat === you.seat);

/** Whether the game is over and has changed the viewer's rating. A game that nobody won, or that was stopped, has not. */
export const isRated = ({ ladder, you, result }) =>
  Boolean(ladder && you && result?.winners.length) && result.reason !== "ended";

export const isQueued = ({ status, organizer, you }) => Boolean(you) && status === "waiting" && organizer === "match";

/** The host has powers only at a table that a player opened. */
export const hasHost = ({ organizer }) => organizer === "player";
