// The table. It knows no rules: it posts what a control carries, and shows the HTML that comes back.
import { describeHex, drawLayers, find, keyed, parsed, showSheet } from "./map.js";
import { Viewport } from "./viewport.js";

const POLL = { now: 0, soon: 400, idle: 3000 }; // milliseconds
const DOUBLE_CLICK = 400;
const PAUSE = 200; // before asking for odds, in case another click is coming
const KEYS = { a: "accept", u: "undo" };

const table = find("#table"), map = find("svg.map"), base = table.dataset.base;
const viewport = new Viewport(map, tapHex);
const state = () => find("#status").dataset;

let clicks = 0; // a reply to anything sent before the latest click is out of date
let lastAnswer = -Infinity, queued = null, timer, view;

function post(action, fields = {}, draft = "") {
  const body = new URLSearchParams({ stamp: state().stamp, invited: state().invited, ...fields });
  for (const [name, value] of new URLSearchParams(draft)) body.set(`draft.${name}`, value);
  return fetch(`${base}/${action}`, { method: "POST", body });
}

async function receive(request) {
  const click = clicks;
  let trouble = "", when = state().poll === "now" ? "soon" : state().poll;
  try {
    const response = await request, text = await response.text();
    if (click !== clicks) return;
    const page = parsed(text);
    if (find("#status", page)) {
      swap(page);
      when = state().poll;
    } else if (!response.ok) {
      trouble = find(".error", page)?.textContent ?? `The server refused that: ${text.slice(0, 200)}`;
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    trouble = "The server cannot be reached. The game is saved, and will go on when the server is back.";
  }
  Object.assign(find("#trouble"), { textContent: trouble, hidden: !trouble });
  pollLater(trouble ? "idle" : when);
}

function pollLater(when) {
  clearTimeout(timer);
  if (when in POLL) timer = setTimeout(() => table.ariaBusy || receive(post("wait", {}, state().draft)), POLL[when]);
}

async function send(action, fields, draft) {
  clicks += 1;
  table.ariaBusy = "true";
  try {
    await receive(post(action, fields, draft));
  } finally {
    table.ariaBusy = null;
  }
  const next = queued && keyed(queued);
  queued = null;
  if (next?.dataset.act === "draft") press(next);
}

function press(control, repeated = false) {
  const { act, draft, key, confirm: question, hex, ...fields } = control.dataset;
  if (table.ariaBusy) {
    if (act === "draft") queued = key; // quick clicks on counters all count
    return;
  }
  if (act !== "draft") {
    // The next question's button comes up under the pointer, where half of a double click would answer it.
    if ((repeated && performance.now() - lastAnswer < DOUBLE_CLICK) || (question && !confirm(question))) return;
    lastAnswer = performance.now();
  }
  send(act, fields, draft);
}

function swap(page) {
  const focused = document.activeElement?.dataset.key, typing = document.activeElement?.name === "order";
  const { scrollTop, dataset: { scroll } } = find(".asking"), odds = find("#odds"), stamp = state().stamp;
  const boardTop = find("#board").scrollTop;
  const open = [...document.querySelectorAll("details[open][data-keep]")].map((details) => details.dataset.keep);
  for (const part of [...page.children]) document.getElementById(part.id).replaceWith(part);

  table.classList.toggle("moved-on", stamp !== state().stamp);
  for (const name of open) find(`[data-keep=${name}]`)?.setAttribute("open", "");
  const sameForm = find(".asking").dataset.scroll === scroll && (stamp === state().stamp || scroll === "production");
  if (sameForm) [find(".asking").scrollTop, find("#board").scrollTop] = [scrollTop, boardTop];
  if (odds && find("#odds")) find("#odds").replaceWith(odds);
  settle();
  const again = typing ? find("[name=order]") : focused && keyed(focused);
  if (typing || focused) (again || find("#prompt"))?.focus({ preventScroll: true });
}

function settle() {
  drawLayers(map, find("#layers"));
  viewport.show(state().box.split(" ").map(Number), view !== state().view);
  view = state().view;
  table.classList.toggle("in-battle", view !== "map");
  find("#pointed").hidden = true;
  find("#log").scrollTop = find("#log").scrollHeight;
  for (const field of document.querySelectorAll("[data-link]")) field.value = location.origin + field.dataset.link;
  loadOdds();
}

// Odds take longer than a click may, so they follow it.
async function loadOdds() {
  const place = find("#odds"), { draft, odds } = state();
  if (!place || place.dataset.of === odds) return;
  place.classList.add("old");
  const click = clicks;
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  if (click !== clicks) return;
  const response = await post("odds", {}, draft).catch(() => null);
  const text = response?.ok && (await response.text());
  if (!text || odds !== state().odds) return;
  place.innerHTML = text;
  place.dataset.of = odds;
  place.classList.remove("old");
}

function pointAt(event) {
  const hex = describeHex(map, event);
  const lit = find(`.lit [data-hex="${hex}"][data-act]`, map);
  find(".hover", map)?.classList.remove("hover");
  if (event.pointerType === "mouse") lit?.classList.add("hover");
  map.classList.toggle("pointing", Boolean(lit));
  return lit;
}

function tapHex(event) {
  const lit = pointAt(event);
  if (lit) press(lit, event.detail > 1);
}

function copyInvitation(button) {
  const field = find("[data-link]");
  field.select();
  // The clipboard's own interface is there only on loopback and over HTTPS.
  navigator.clipboard ? navigator.clipboard.writeText(field.value) : document.execCommand("copy");
  button.textContent = "Copied";
}

table.addEventListener("click", (event) => {
  const button = event.target.closest("button"), { act, show, zoom, copy } = button?.dataset ?? {};
  if (act) press(button, event.detail > 1);
  else if (show) showSheet(show, (name) => fetch(`${base}/${name}`));
  else if (zoom === "fit") viewport.show(state().box.split(" ").map(Number), true);
  else if (zoom) viewport.zoom(Number(zoom));
  else if (copy !== undefined) copyInvitation(button);
});
table.addEventListener("submit", (event) => {
  if (!event.target.dataset.act) return;
  event.preventDefault();
  if (!table.ariaBusy) send(event.target.dataset.act, Object.fromEntries(new FormData(event.target)));
});
addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input") || find("#sheet").open) return;
  if (event.key === "Escape" && state().draft && !table.ariaBusy) send("draft");
  else if (event.key in KEYS) keyed(KEYS[event.key])?.click();
  else if (/^[1-6]$/.test(event.key)) find(`.dice [data-key="${event.key}"]`)?.click();
});
map.addEventListener("pointerover", pointAt);
map.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && pointAt(event));

if (table.dataset.seat) localStorage.setItem(`seat ${table.dataset.seat}`, base);
settle();
pollLater(state().poll);
