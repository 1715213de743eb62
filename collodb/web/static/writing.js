// Changing the index: decisions about terms, removals, and uploads with their progress.
import { UNREACHABLE, complain, fetched, on } from "./page.js";

on("click", "[data-post]", async (button) => {
  const { post, values, then, confirm: question } = button.dataset;
  if (question && !confirm(question)) return;
  button.disabled = true;
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`/api/${post}`, { method: "POST", headers, body: values });
    if (!response.ok) complain((await response.json()).error);
    else if (then) location.assign(then);
    else await refresh("main", button);
  } catch {
    complain(UNREACHABLE);
  }
  button.disabled = false;
});

// The page stays where it was scrolled to, and the keyboard in the same row.
async function refresh(selector, focused) {
  const row = focused?.closest("[id^=row-]")?.id;
  const fresh = (await fetched(location.href)).querySelector(selector);
  document.querySelector(selector).replaceChildren(...(fresh?.childNodes ?? []));
  document.getElementById(row)?.querySelector("button")?.focus({ preventScroll: true });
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
