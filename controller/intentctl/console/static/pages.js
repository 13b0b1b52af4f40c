// Fills in a page's slow section, and helps the keyboard. See templates/parts.html.

import { request } from "./console.js";
import { morph } from "./morph.js";

async function fill(section, source) {
  const holder = document.createElement("template");
  try {
    holder.innerHTML = await (await request(source)).text();
    morph(section, holder.content.getElementById(section.id));
  } catch {
    section.ariaBusy = null;
    section.textContent = "This part could not be read. Reload the page.";
  }
}

document.addEventListener("page:shown", () => {
  for (const section of document.querySelectorAll("[data-later]")) {
    const { later, every } = section.dataset;
    delete section.dataset.later;
    fill(section, later);
    if (+every) setInterval(() => document.hidden || fill(section, later), every * 1000);
  }
});

// The form that was sent is about to go, and would take the focus with it.
document.addEventListener("form:done", ({ target }) => {
  target.closest("#summary")?.querySelector("h1").focus({ preventScroll: true });
});

document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  const typing = event.target.matches("input:not([type=radio]), select, textarea");
  if (search && event.key === "/" && !typing && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});
