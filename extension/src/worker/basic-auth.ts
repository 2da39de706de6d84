// Credentials that the core has offered for one challenge.

interface Offer {
  origin: string;
  username: string;
  password: string;
}

const OFFER_MS = 60_000;
const offers = new Map<number, Offer>();

export function offerCredentials(tabId: number, offer: Offer | null): void {
  if (offer) offers.set(tabId, offer);
  else offers.delete(tabId);
  setTimeout(() => offers.get(tabId) === offer && offers.delete(tabId), OFFER_MS);
}

export function takeCredentials({
  tabId,
  url,
  isProxy,
}: {
  tabId: number;
  url: string;
  isProxy: boolean;
}): Omit<Offer, "origin"> | undefined {
  const offer = offers.get(tabId);
  if (!offer || isProxy || new URL(url).origin !== offer.origin) return undefined;
  offers.delete(tabId);
  return { username: offer.username, password: offer.password };
}
