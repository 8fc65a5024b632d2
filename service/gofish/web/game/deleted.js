// Players who have been deleted.

/** What the API puts in place of their name. The page translates it. */
export const DELETED_NAME = "Deleted player";

/** Whether the viewer played against people, and none of them exists any more. */
export function areRivalsDeleted({ seats, you }) {
  const rivals = seats.filter(({ seat, bot }) => !bot && seat !== you.seat);
  return rivals.length > 0 && rivals.every(({ is_deleted }) => is_deleted);
}
