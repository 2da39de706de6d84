// Which of its two views the side panel shows. The popup chooses before it opens the panel.

export type View = "activity" | "terminal";

export function chosenView(): View {
  return localStorage.getItem("view") === "activity" ? "activity" : "terminal";
}

export function chooseView(view: View): void {
  localStorage.setItem("view", view);
}
