// The questions that wait. What a page or an agent wrote stands apart from tabwright's own words.

import type { Choice, Glimpse, ShownQuestion } from "../generated/core";
import { send } from "./control";
import { button, type Child, element, faint, titled } from "./dom";
import { riskInWords } from "./risks";

/** A click that was meant for what stood there before must not answer. */
const UNARMED_MS = 500;

export function nameOf(client: string | null, task: string | null): Child[] {
  return [
    element("strong", {}, element("bdi", {}, client ?? "An agent")),
    ...(task ? [" ", faint(task)] : []),
  ];
}

function picture({ jpeg, point }: Glimpse): Child {
  const ring = element("span", { className: "ring" });
  if (point) Object.assign(ring.style, { left: `${point[0] * 100}%`, top: `${point[1] * 100}%` });
  const image = element("img", {
    src: `data:image/jpeg;base64,${jpeg}`,
    alt: "The page, as the agent has it",
  });
  return element("figure", {}, image, ...(point ? [ring] : []));
}

function entryForm(question: string): Child {
  const field = element("input", {
    type: "password",
    autocomplete: "off",
    required: true,
    ariaLabel: "Password or code",
    placeholder: "Password or code",
  });
  const form = element(
    "form",
    { className: "row" },
    field,
    element("button", { className: "primary" }, "Fill it in"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    void send({ kind: "enter", question, value: field.value });
    form.reset();
  };
  return form;
}

function card({ id, client, task, asking }: ShownQuestion): Child {
  const { topic, origin, reasons, risks, details, glimpse, choices, tabId } = asking;
  const answers = (wanted: (choice: Choice) => boolean): HTMLButtonElement[] =>
    choices.filter(wanted).map((choice) => {
      const made = button(
        choice.label,
        choice === choices[0] && choice.answer !== "no" ? "primary" : "",
        () => send({ kind: "answer", question: id, answer: choice.answer }),
      );
      made.disabled = true;
      setTimeout(() => made.removeAttribute("disabled"), UNARMED_MS);
      return made;
    });
  const lasts = ({ answer }: Choice): boolean =>
    topic === "step" && (answer === "task" || answer === "always");
  const kinds = [...new Set(risks.map((risk) => riskInWords(risk).toLowerCase()))].join("; ");
  const lasting = [
    element("p", { className: "faint" }, `Or let agents ${kinds} on this site:`),
    element("div", { className: "answers" }, ...answers(lasts)),
  ];
  const facts = details.flatMap(({ label, text }) => [
    element("dt", {}, label),
    element("dd", { dir: "auto" }, text),
  ]);
  const visit =
    topic === "errand" && tabId !== null
      ? [button("Go to the tab", "", () => send({ kind: "show", tab: tabId }))]
      : [];
  return element(
    "article",
    { className: "card question" },
    element("p", {}, ...nameOf(client, task), origin ? " asks on " : " asks", element("strong", {}, origin)),
    element("ul", {}, ...reasons.map((reason) => element("li", {}, reason))),
    ...(facts.length > 0 ? [element("dl", {}, ...facts)] : []),
    ...(topic === "entry" ? [entryForm(id)] : []),
    element("div", { className: "answers" }, ...visit, ...answers((choice) => !lasts(choice))),
    ...(choices.some(lasts) ? lasting : []),
    ...(glimpse ? [picture(glimpse)] : []),
  );
}

export function drawQuestions(questions: ShownQuestion[]): Child[] {
  return titled("Waiting for you", questions.map(card));
}
