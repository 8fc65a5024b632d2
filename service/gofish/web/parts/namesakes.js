// Tells apart people who have one name, in a list that spans many games. Within a game, the server's `label` does that.

import { labelOf } from "./sitter.js";

const appearance = (name) => name.normalize("NFKC").toLowerCase();

/**
 * Returns a function that names the person in a seat: `Bo` for the first who has that name, then `Bo (2)`. Each person
 * keeps the name that they were first given. Nobody is given one of the `reserved` names.
 */
export function numberingNamesakes(reserved) {
  const taken = new Set(reserved.map(appearance));
  const names = new Map();
  return (seat) => {
    if (!names.has(seat.player_id)) {
      let name = labelOf(seat);
      for (let number = 2; taken.has(appearance(name)); number++) name = `${labelOf(seat)} (${number})`;
      taken.add(appearance(name));
      names.set(seat.player_id, name);
    }
    return names.get(seat.player_id);
  };
}
