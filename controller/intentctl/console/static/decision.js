// The decision page: when its buttons work, and unfolding a large change.

import { read, toast } from "./console.js";

// No click that opened the page, or brought its window forward, may land on a live button.
const ARMING_MS = 600;
const byId = (id) => document.getElementById(id);
const draft = `comment:${location.pathname}`;
let armed, arming;

function rearm() {
  armed = false;
  clearTimeout(arming);
  if (document.hidden || !document.hasFocus()) return;
  arming = setTimeout(() => ((armed = true), sync()), ARMING_MS);
}

function attentionMoved() {
  if (armed === undefined) return;
  rearm();
  sync();
}

function sync() {
  const ballot = byId("ballot");
  if (!ballot) return;
  if (armed === undefined) {
    rearm();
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
document.addEventListener("visibilitychange", attentionMoved);
addEventListener("blur", attentionMoved);
addEventListener("focus", attentionMoved);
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
