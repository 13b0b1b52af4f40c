// Loads the page into the frame, keeps it live, and sends its forms. See templates/page.html.

import { morph } from "./morph.js";

const REST_MS = 400;
const GONE = "The console does not answer. Is intentctl ui still running?";
const byId = (id) => document.getElementById(id);
const main = byId("main");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const here = () => location.pathname + location.search;
const announce = () => document.dispatchEvent(new Event("page:shown"));
let seen = "";

function takeToken() {
  const token = location.hash.match(/^#token=([\w-]+)$/)?.[1];
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", here());
  }
  return token;
}

export function request(url, options = {}) {
  if (new URL(url, location).origin !== location.origin) throw new Error(`${url} is elsewhere`);
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}` };
  return fetch(url, { ...options, headers, credentials: "omit", redirect: "error" });
}

export async function read(url) {
  const response = await request(url);
  const holder = document.createElement("template");
  if (response.status === 401) holder.innerHTML = byId("locked").innerHTML;
  else holder.innerHTML = await response.text();
  return { response, content: holder.content };
}

function trouble(words) {
  byId("trouble").hidden = !words;
  if (byId("trouble").textContent !== words) byId("trouble").textContent = words;
}

let toastTimer;
export function toast(words) {
  byId("toast").textContent = words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 8000);
}

async function load() {
  const { response, content } = await read(here());
  seen = response.headers.get("Pulse") ?? "";
  if (byId("error") && content.getElementById("error")) {
    morph(byId("page"), content.getElementById("page"));
    return trouble("");
  }
  trouble("");
  main.replaceChildren(content);
  main.removeAttribute("aria-busy");
  const { title, section } = byId("page")?.dataset ?? {};
  if (title) document.title = `${title} · Intent Controller`;
  document.querySelector(`nav [data-section="${section}"]`)?.setAttribute("aria-current", "page");
  if (history.state?.scroll) scrollTo(0, history.state.scroll);
  else byId(location.hash.slice(1))?.scrollIntoView();
  announce();
  return response.status !== 401;
}

let refreshes = 0;
export async function refresh() {
  const turn = ++refreshes;
  const source = (element) => element.dataset.live || here();
  for (const [url, elements] of Map.groupBy(main.querySelectorAll("[data-live]"), source)) {
    const { response, content } = await read(url);
    if (turn !== refreshes) return;
    if (!response.ok) {
      return trouble(`This page is out of date. ${content.querySelector("p")?.textContent ?? ""}`);
    }
    for (const element of elements) {
      const fresh = content.getElementById(element.id);
      if (fresh) morph(element, fresh);
    }
  }
  trouble("");
  announce();
}

// A browser has six connections for each server, so a hidden tab holds none.
async function follow() {
  for (;;) {
    const toggled = new AbortController();
    const signal = toggled.signal;
    document.addEventListener("visibilitychange", () => toggled.abort(), { signal });
    if (document.hidden) await new Promise((resolve) => (signal.onabort = resolve));
    try {
      if (main.querySelector("[data-unwatched]")) seen = await pause(1500).then(() => "");
      const response = await request(`/pulse?seen=${seen}`, { signal });
      seen = response.ok ? await response.text() : "";
      const began = performance.now();
      await (byId("error") ? load() : refresh());
      await pause(Math.max(REST_MS, 2 * (performance.now() - began)));
    } catch {
      if (signal.aborted) continue;
      seen = "";
      trouble(GONE);
      await pause(2000);
    } finally {
      toggled.abort();
    }
  }
}

function confirmed(button) {
  const dialog = byId("confirm");
  byId("confirm-question").textContent = button.dataset.confirm;
  dialog.querySelector("[value=yes]").textContent = button.textContent;
  dialog.returnValue = "";
  dialog.onclick = ({ target }) => target.matches("button") && dialog.close(target.value);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

function complain(form, words) {
  const note = Object.assign(document.createElement("p"), { textContent: words, role: "alert" });
  note.className = "notice bad form-error";
  const place = form.querySelector("[data-errors]") ?? form;
  if (form.isConnected && !form.closest("[data-live]")) place.append(note);
  else toast(words);
}

const sending = new WeakSet();
async function send(form, button) {
  if (sending.has(form)) return;
  sending.add(form);
  try {
    const body = new URLSearchParams(new FormData(form, button));
    const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
    if (button?.dataset.confirm && !(await confirmed(button))) return;
    form.querySelector(".form-error")?.remove();
    form.ariaBusy = "true";
    const response = await request(url, { method: "POST", body });
    const json = response.headers.get("Content-Type").includes("json");
    const answer = json ? await response.json() : { message: await response.text() };
    const { message } = answer;
    if (response.ok) {
      toast(message);
      // An update may have taken the form out of the page by now.
      document.dispatchEvent(new CustomEvent("form:answered", { detail: { body, answer } }));
      form.dispatchEvent(new CustomEvent("form:done", { bubbles: true, detail: message }));
    } else {
      complain(form, message);
    }
    await refresh();
  } catch {
    complain(form, GONE);
  } finally {
    form.ariaBusy = null;
    sending.delete(form);
  }
}

let filterTimer;
function filter(form) {
  clearTimeout(filterTimer);
  filterTimer = setTimeout(() => {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, "", location.pathname + (query.size ? `?${query}` : ""));
    refresh().catch(() => trouble(GONE));
  }, 120);
}

// The second click of a double click lands on whatever the first has put there.
function ignoreRepeated(event) {
  const button = event.target.closest("button");
  if (event.detail > 1 && (button?.type === "submit" || button?.closest("dialog"))) {
    event.preventDefault();
    event.stopPropagation();
  }
}

document.addEventListener("click", ignoreRepeated, { capture: true });
document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.matches("[data-filter]")) filter(event.target);
  else send(event.target, event.submitter);
});
document.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-filter]")) filter(target.form);
});
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) {
    event.preventDefault();
  }
});
addEventListener("hashchange", () => takeToken() && location.reload());
addEventListener("beforeunload", () => history.replaceState({ scroll: scrollY }, ""));

async function start() {
  takeToken();
  if (!(await load())) return;
  follow();
  const { user, server } = await (await request("/caller")).json();
  Object.assign(byId("caller"), { textContent: user, title: `${user}, at ${server}` });
}

// The other scripts add their listeners first.
addEventListener("DOMContentLoaded", () => start().catch(() => trouble(GONE)));
