// The settings page: sites and grants, what is blocked, when to ask, and the search models.

import type { ControlRequest, SecretInfo } from "../generated/core";
import { follow, send } from "../ui/control";
import { byId, element, faint, update } from "../ui/dom";
import { sendErrand } from "../ui/errand";
import { drawRows, grantRows, type Row } from "../ui/grants";
import { drawModels, type Model } from "./models";

/** Each look at the models starts the program. */
const MODELS_REFRESH_MS = 1500;

const alwaysAsk = byId<HTMLInputElement>("always-ask");
let isProgramThere = false;

function offerAdding(id: string, request: (site: string, pressed: string) => ControlRequest): void {
  const form = byId<HTMLFormElement>(id);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const site = String(new FormData(form).get("site"));
    if (await send(request(site, event.submitter?.getAttribute("value") ?? ""))) form.reset();
  };
}

function showRows(id: string, rows: Row[], label: string): void {
  update(id, rows, (all) => (all.length > 0 ? drawRows(all, label) : [faint("None.")]));
}

async function showModels(asked: Promise<Model[]>): Promise<void> {
  const fetch = (fetchModel: string): void => void showModels(sendErrand({ fetchModel }));
  update("models", await asked.catch((error: Error) => error.message), (models) => drawModels(models, fetch));
  byId("models").removeAttribute("aria-busy");
}

async function showSecrets(): Promise<void> {
  const listed = await sendErrand<SecretInfo[]>({ listSecrets: {} }).catch((error: Error) => error.message);
  const row = ({ name, sites, isCode }: SecretInfo): HTMLElement =>
    element(
      "article",
      { className: "card row" },
      element(
        "p",
        { className: "stack" },
        isCode ? `${name} (one-time code)` : name,
        faint(sites.join(", ")),
      ),
    );
  update("secrets", listed, (all) =>
    typeof all === "string" ? [faint(all)] : all.length > 0 ? all.map(row) : [faint("None.")],
  );
}

async function refreshModels(): Promise<void> {
  if (!document.hidden)
    await showModels(isProgramThere ? sendErrand({ listModels: {} }) : Promise.resolve([]));
  setTimeout(refreshModels, MODELS_REFRESH_MS);
}

offerAdding("allow", (site, pressed) => ({
  kind: "site",
  site,
  access: pressed === "readOnly" ? pressed : "full",
}));
void showSecrets();
addEventListener("focus", showSecrets);
offerAdding("block", (site) => ({ kind: "block", site, on: true }));
offerAdding("watch", (site) => ({ kind: "everyChange", site, on: true }));
alwaysAsk.onchange = () => send({ kind: "alwaysAsk", on: alwaysAsk.checked });

void follow("state", (state, { native }) => {
  const { blocked, everyChange, alwaysAsk: isOn } = state.lasting.settings;
  const rows = (sites: string[], kind: "block" | "everyChange"): Row[] =>
    sites.map((site) => ({ title: site, detail: "With its subdomains", undo: { kind, site, on: false } }));
  isProgramThere = native.connected;
  alwaysAsk.checked = isOn;
  showRows("grants", grantRows(state), "Revoke");
  showRows("blocked", rows(blocked, "block"), "Unblock");
  showRows("watched", rows(everyChange, "everyChange"), "Remove");
}).then(refreshModels);
