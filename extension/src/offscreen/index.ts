// Reads and writes the clipboard. `navigator.clipboard` needs focus, which this document never has.

export type ClipboardRequest = { clipboard: "read" } | { clipboard: "write"; text: string };

function read(): string | null {
  const field = document.querySelector("textarea");
  if (!field) return null;
  field.value = "";
  field.focus();
  return document.execCommand("paste") ? field.value : null;
}

function write(text: string): string | null {
  const put = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", put, { once: true });
  return document.execCommand("copy") ? text : null;
}

chrome.runtime.onMessage.addListener((request: ClipboardRequest, sender, respond) => {
  if (sender.tab) return;
  if (request.clipboard === "read") respond(read());
  if (request.clipboard === "write") respond(write(request.text));
});
