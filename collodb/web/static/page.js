// What every page does. Pages arrive in pieces, so all listeners are on the document.

export function on(type, selector, act) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) act(element, event);
  });
}

export async function refused(response) {
  const message = response ? (await response.json()).error : UNREACHABLE;
  const toast = document.querySelector("#toast");
  Object.assign(toast, { className: "error", textContent: message, hidden: false });
  toast.onclick = () => (toast.hidden = true);
}

const LONGEST_ADDRESS = 8000;
export const UNREACHABLE = "The server does not answer. Is `collodb serve` still running?";

export async function fetched(address, signal) {
  const text = await (await fetch(address, { signal })).text();
  return new DOMParser().parseFromString(text, "text/html");
}

const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;
on("click", "[data-theme-switch]", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  localStorage.theme = root.dataset.theme = theme;
});

on("change", "form[data-live] :is(select, [type=checkbox])", (input) => input.form.requestSubmit());
on("keydown", "textarea", (area, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
});
on("formdata", "form", (form, { formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});
// A short text goes in the address, where it can be shared.
on("submit", "form[data-shareable]", (form, event) => {
  const address = new URL(form.action);
  address.searchParams.set("text", form.elements.text.value);
  if (address.href.length > LONGEST_ADDRESS) return;
  event.preventDefault();
  location.assign(address);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("#find")?.select();
    document.querySelector("#find")?.focus();
  }
  if (event.key === "Escape") closeMenus();
});
document.addEventListener("click", (event) => closeMenus(event.target));

function closeMenus(kept) {
  for (const menu of document.querySelectorAll(".export[open]")) menu.open = menu.contains(kept ?? null);
}

on("click", "[data-filters]", async (button) => {
  const dialog = document.querySelector("#filters");
  const query = new URLSearchParams(location.search);
  query.set("side", button.dataset.filters);
  const status = Object.assign(document.createElement("p"), { textContent: "Reading the fields…" });
  dialog.replaceChildren(status);
  dialog.showModal();
  try {
    dialog.replaceChildren(...(await fetched(`/filters?${query}`)).body.children);
    dialog.querySelector("input:not([type=hidden])")?.focus();
  } catch {
    status.textContent = UNREACHABLE;
  }
});
on("click", "[data-close]", (button) => button.closest("dialog").close());
on("mousedown", "dialog", (dialog, event) => event.target === dialog && dialog.close());
on("input", "[data-narrow]", (input) => {
  for (const label of input.nextElementSibling.children) {
    label.hidden = !label.querySelector("bdi").textContent.toLowerCase().includes(input.value.toLowerCase());
  }
});

on("click", "[data-next-hit]", () => {
  const hits = [...document.querySelectorAll(".text mark")];
  const place = hits.findIndex((hit) => hit.id === "hit");
  hits[place]?.removeAttribute("id");
  const next = hits[(place + 1) % hits.length];
  next?.setAttribute("id", "hit");
  next?.scrollIntoView({ block: "center" });
});

on("click", "[data-copy]", async (button) => {
  const command = button.closest(".export").querySelector(".command");
  getSelection().selectAllChildren(command);
  // Only an address on this machine, or with https, may use the clipboard.
  await navigator.clipboard?.writeText(command.textContent);
  button.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
});

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

// Fetched here, as the browser's own download would hide the reason for a refusal.
on("click", ".export a", async (link, event) => {
  const values = Object.fromEntries(new URLSearchParams(link.search));
  const isLong = link.href.length > LONGEST_ADDRESS && "text" in values;
  if (!isLong && !link.hasAttribute("download")) return;
  event.preventDefault();
  link.ariaBusy = true;
  const asked = isLong ? fetch(link.pathname, { method: "POST", body: JSON.stringify(values) }) : fetch(link.href);
  const response = await asked.catch(() => null);
  if (response?.ok) download(await response.blob(), `${link.pathname.split("/").pop()}.${values.format}`);
  else await refused(response);
  link.ariaBusy = false;
});

on("click", "[data-save]", async (button) => {
  const { save } = await import("./saving.js");
  await save(button.closest(".panel"), button.dataset.save);
});
