// Switches between the activity and the flows, which are pages of their own, and the terminal.

import { byId } from "../ui/dom";
import { chooseView, chosenView, VIEWS } from "../ui/views";

export function offerViews(): void {
  const show = (): void => {
    const chosen = chosenView();
    document.body.dataset.view = chosen;
    for (const view of VIEWS) byId(`to-${view}`).ariaPressed = String(view === chosen);
    byId<HTMLIFrameElement>("activity").src = chosen === "activity" ? "activity.html" : "about:blank";
    // Once it is there it stays, as a flow may be running in it.
    if (chosen === "flows") byId<HTMLIFrameElement>("flows").src ||= "flows.html";
    if (chosen === "terminal") byId("line").focus();
  };
  for (const view of VIEWS) {
    byId(`to-${view}`).onclick = () => {
      chooseView(view);
      show();
    };
  }
  addEventListener("storage", show);
  show();
}
