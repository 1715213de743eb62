// The search box offers the corpus's phrases as one types.
import { on } from "./page.js";

let asking;
const list = () => document.querySelector("#completions");

function offer(input, rows) {
  const options = rows.map((row, place) => {
    const option = Object.assign(document.createElement("li"), { id: `completion-${place}`, role: "option" });
    option.append(
      Object.assign(document.createElement("bdi"), { textContent: row.phrase }),
      Object.assign(document.createElement("span"), { textContent: row.freq.toLocaleString("en") }),
    );
    return option;
  });
  list().replaceChildren(...options);
  list().hidden = !rows.length;
  input.ariaExpanded = rows.length > 0;
  input.removeAttribute("aria-activedescendant");
}

function close(input) {
  asking?.abort();
  offer(input, []);
}

on("input", "#find", async (input) => {
  if (!input.value.trim() || /[[*|"]/.test(input.value)) return close(input);
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const query = new URLSearchParams({ prefix: input.value.trimStart(), limit: 8 });
  await new Promise((resolve) => setTimeout(resolve, 60));
  try {
    offer(input, (await (await fetch(`/api/suggest?${query}`, { signal })).json()).rows ?? []);
  } catch {
    // A later keystroke took its place, and the box works without completions.
  }
});

on("keydown", "#find", (input, event) => {
  const options = [...list().children];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape" && options.length) {
    event.preventDefault();
    close(input);
  }
  if (!step || !options.length || event.isComposing) return;
  event.preventDefault();
  const now = options.findIndex((option) => option.ariaSelected === "true");
  const next = options.at((Math.max(now, step < 0 ? 0 : -1) + step) % options.length);
  for (const option of options) option.ariaSelected = option === next;
  input.setAttribute("aria-activedescendant", next.id);
  input.value = next.firstChild.textContent;
});

on("mousedown", "#completions li", (option, event) => {
  const input = document.querySelector("#find");
  event.preventDefault();
  input.value = option.firstChild.textContent;
  input.form.requestSubmit();
});
on("focusout", "#find", close);
