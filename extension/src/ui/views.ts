// Which of its views the side panel shows. The popup chooses before it opens the panel.

export const VIEWS = ["activity", "flows", "terminal"] as const;
export type View = (typeof VIEWS)[number];

export function chosenView(): View {
  return VIEWS.find((view) => view === localStorage.getItem("view")) ?? "terminal";
}

export function chooseView(view: View): void {
  localStorage.setItem("view", view);
}
