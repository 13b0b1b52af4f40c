// The decision page: when its buttons work, and unfolding a large change.

import { read, toast } from "./console.js";

// The second half of the double click that opened the page must not land on a live button.
const ARMING_MS = 600;
const byId = (id) => document.getElementById(id);
const draft = `comment:${location.pathname}`;
let armed;

function sync() {
  const ballot = byId("ballot");
  if (!ballot) return;
  if (armed === undefined) {
    armed = false;
    setTimeout(() => ((armed = true), sync()), ARMING_MS);
    ballot.elements.comment.value = sessionStorage.getItem(draft) ?? "";
    sessionStorage.removeItem(draft);
  }
  const allowed = byId("votes").dataset;
  for (const button of ballot.querySelectorAll("[name=verdict]")) {
    button.disabled = !(armed && allowed[button.value.toLowerCase()]);
  }
  const state = byId("standing").dataset.state;
  const over = state === "open" ? !allowed.reject : !byId("cast").hidden;
  ballot.querySelector("fieldset").hidden = over;
}

async function unfold(button) {
  const only = button.dataset.unfold;
  const url = byId("change").dataset.source + (only && `&action=${only}`);
  const { response, content } = await read(url);
  if (!response.ok) return toast(content.querySelector("p").textContent);
  const first = button.closest(".action") ?? byId("change").querySelector(".action:has(.unfold)");
  for (const action of [...content.children]) byId(action.id).replaceWith(action);
  byId(first.id).focus({ preventScroll: Boolean(only) });
  const left = byId("change").querySelectorAll(".unfold").length;
  byId("folded").hidden = !left;
  byId("folded").querySelector("strong").textContent = left;
}

document.addEventListener("page:shown", sync);
document.addEventListener("form:done", ({ target, detail }) => {
  if (target !== byId("ballot")) return;
  toast("");
  target.elements.comment.value = "";
  Object.assign(byId("cast"), { textContent: detail, hidden: false }).focus();
});
document.addEventListener("click", ({ target }) => {
  if (target.id === "load-new") sessionStorage.setItem(draft, byId("ballot").elements.comment.value);
  if (target.matches("[data-unfold]")) unfold(target).catch(() => toast("It cannot be read now."));
});
