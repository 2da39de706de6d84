// Calls that the core would otherwise make one after the other, with a wait for each.

import type { Aim, Settled } from "../../generated/core";
import { capture, captured } from "../capture";
import { aimAsItLies } from "./aim";
import { arm } from "./guard";
import { settle } from "./settle";

export async function aimAndArm(local: number): Promise<Aim | null> {
  await captured();
  const found = aimAsItLies(local);
  if (found) arm("click", local);
  return found;
}

export async function settleAndCapture(): Promise<Settled> {
  const isBusy = await settle();
  return { isBusy, capture: await capture() };
}
