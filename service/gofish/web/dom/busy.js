// Shows on a button that its press was taken, for as long as the server has not answered.

/** Runs `work` with the button marked as busy. While it is marked, another press of it does nothing. */
export async function whileBusy(button, work) {
  if (button.getAttribute("aria-busy") === "true") return;
  button.setAttribute("aria-busy", "true");
  try {
    await work();
  } finally {
    button.removeAttribute("aria-busy");
  }
}

/** The same, as a click handler. */
export const busyWith = (work) => (event) => whileBusy(event.currentTarget, work);
