// The page's own navigations: hearing of one before it begins, and making it again after it was held back.

export interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  navigationType: string;
  downloadRequest: string | null;
  formData: FormData | null;
  userInitiated: boolean;
  sourceElement?: Element | null;
}

export function onNavigate(listener: (event: NavigateEvent) => void): void {
  const navigation: EventTarget | undefined = Reflect.get(window, "navigation");
  navigation?.addEventListener("navigate", listener as EventListener);
}

/** By a form of its own, so that the page's handlers do not run twice. */
function post(url: string, entries: FormData, source: Element | null | undefined): void {
  const original = source instanceof HTMLFormElement ? source : (source as HTMLButtonElement | null)?.form;
  const form = document.createElement("form");
  const enctype = source?.getAttribute("formenctype") ?? original?.getAttribute("enctype") ?? "";
  const acceptCharset = original?.getAttribute("accept-charset") ?? "";
  Object.assign(form, { action: url, method: "post", target: "_self", enctype, acceptCharset, hidden: true });
  const fill = ({ formData }: FormDataEvent): void => {
    for (const [name, value] of entries) formData.append(name, value);
  };
  form.addEventListener("formdata", fill);
  document.documentElement.append(form);
  form.submit();
}

export function repeat({
  destination: { url },
  navigationType,
  sourceElement,
  formData,
}: NavigateEvent): void {
  if (formData) post(url, formData, sourceElement);
  else if (navigationType === "reload") location.reload();
  else if (sourceElement instanceof HTMLAnchorElement) {
    const { rel, referrerPolicy } = sourceElement;
    Object.assign(document.createElement("a"), { href: url, target: "_self", rel, referrerPolicy }).click();
  } else if (navigationType === "replace") location.replace(url);
  else location.assign(url);
}
