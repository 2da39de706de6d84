// Switches between the activity view, which is a page of its own, and the terminal.

import { byId } from "../ui/dom";
import { chooseView, chosenView, type View } from "../ui/views";

const VIEWS: View[] = ["activity", "terminal"];

export function offerViews(): void {
  const show = (): void => {
    const chosen = chosenView();
    document.body.dataset.view = chosen;
    for (const view of VIEWS) byId(`to-${view}`).ariaPressed = String(view === chosen);
    byId<HTMLIFrameElement>("activity").src = chosen === "activity" ? "activity.html" : "about:blank";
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
