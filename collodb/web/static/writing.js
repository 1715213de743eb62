// Changing the index: decisions about terms, removals, and uploads with their progress.
import { UNREACHABLE, fetched, on, refused } from "./page.js";

on("click", "[data-post]", async (button) => {
  const { post, values, then, confirm: question } = button.dataset;
  if (question && !confirm(question)) return;
  const headers = { "content-type": "application/json" };
  const request = { method: "POST", headers, body: values };
  const response = await fetch(`/api/${post}`, request).catch(() => null);
  if (!response?.ok) return refused(response);
  if (then) return location.assign(then);
  // The row is settled at once, and the keyboard moves on, while the page is counted again.
  const row = button.closest("li, tr");
  row.nextElementSibling?.querySelector(`[data-post="${post}"]`)?.focus();
  (button.dataset.verb === "allow" ? button : row).remove();
  refresh("main");
});

let refreshing;

async function refresh(selector) {
  refreshing?.abort();
  const { signal } = (refreshing = new AbortController());
  const page = await fetched(location.href, signal).catch(() => null);
  if (!page) return;
  const label = document.activeElement.ariaLabel;
  document.querySelector(selector).replaceChildren(...(page.querySelector(selector)?.childNodes ?? []));
  const buttons = [...document.querySelectorAll("[data-post]")];
  buttons.find((button) => label && button.ariaLabel === label)?.focus({ preventScroll: true });
}

function upload(form, files) {
  const outcome = form.querySelector(".outcome");
  const [message, progress, notes, onward] = outcome.children;
  const say = (text, share, failed = false) => {
    Object.assign(message, { textContent: text, className: failed ? "error" : "" });
    progress.hidden = share === undefined;
    if (share > 0 && share < 1) progress.value = share;
    else progress.removeAttribute("value");
  };
  Object.assign(outcome, { hidden: false }).scrollIntoView({ block: "nearest" });
  notes.replaceChildren();
  onward.hidden = true;
  const { megabytes } = form.dataset;
  if (files.reduce((sum, file) => sum + file.size, 0) > megabytes * 1e6) {
    return say(`That is over ${megabytes} MB. Add fewer files at a time, or zip them.`, undefined, true);
  }
  const data = new FormData(form);
  data.delete("file");
  for (const file of files) data.append("file", file, file.path ?? file.name);

  // Not `fetch`, which cannot tell how much has been sent.
  const request = new XMLHttpRequest();
  const latest = () => JSON.parse(request.responseText.match(/.+\}(?=\n|$)/g)?.at(-1) ?? "{}");
  request.upload.onprogress = (event) => say("Sending…", event.loaded / event.total);
  request.upload.onload = () => say("Reading and counting…", 0);
  request.onprogress = () => say("Reading and counting…", latest().done / latest().total);
  request.onerror = () => say(UNREACHABLE, undefined, true);
  request.onload = () => {
    const step = latest();
    say(step.summary ?? step.error ?? "The server failed. Its log says why.", undefined, !step.summary);
    for (const textContent of step.notes ?? []) {
      notes.append(Object.assign(document.createElement("li"), { textContent }));
    }
    onward.hidden = !step.summary;
    form.querySelector("details").open ||= !step.summary;
    refresh("#listing");
  };
  request.open("POST", form.action);
  request.send(data);
}

async function* filesOf(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    yield Object.assign(file, { path: entry.fullPath });
    return;
  }
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((resolve) => reader.readEntries(resolve))).length; ) {
    for (const inner of batch) yield* filesOf(inner);
  }
}

on("change", ".upload [type=file]", (input) => {
  if (input.files.length) upload(input.form, [...input.files]);
  input.value = "";
});
on("dragover", "body:has(.upload)", (body, event) => {
  event.preventDefault();
  body.classList.add("dragging");
});
on("dragleave", "body", (body) => body.classList.remove("dragging"));
on("drop", "body:has(.upload)", async (body, event) => {
  event.preventDefault();
  body.classList.remove("dragging");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const files = [];
  for (const item of items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile())) {
    if (item instanceof File) files.push(item);
    else for await (const file of filesOf(item)) files.push(file);
  }
  if (files.length) upload(body.querySelector(".upload"), files);
});
