// The page that a notification opens, and that stands in for the tab of a session that has none.

import { follow } from "../ui/control";
import { faint, update } from "../ui/dom";
import { drawQuestions } from "../ui/questions";

void follow("state", ({ questions }) =>
  update("questions", questions, (all) =>
    all.length > 0 ? drawQuestions(all) : [faint("No question is waiting.")],
  ),
);
