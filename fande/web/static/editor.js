// The board editor. It knows no rules: it posts the position with each change, and shows the HTML that comes back.
import { describeHex, drawLayers, find, keyed, parsed, showSheet } from "./map.js";
import { Viewport } from "./viewport.js";

const MOST_UNDONE = 100;
const PAUSE = 120; // milliseconds before slower work is asked for, in case another change is coming
const LONGEST_CLICK = 400;
const DRAG = 6; // pixels

const table = find("#table"), map = find("svg.map"), entry = find("#entry input");
const viewport = new Viewport(map, (event) => clickHex(describeHex(map, event)));
const state = () => find("#status").dataset;
const box = () => state().box.split(" ").map(Number);

let boards = JSON.parse(localStorage.getItem("boards") ?? "[]"); // each board so far, the present one last
let queue = Promise.resolve(), released = queue, waiting = 0, swapping = false, threats = { position: null };

function post(address, fields = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ position: state().position, selection: state().selection, ...fields })) body.set(name, value);
  return fetch(`/board/${address}`, { method: "POST", body });
}

function report(trouble) {
  Object.assign(find("#trouble"), { textContent: trouble, hidden: !trouble });
}

/** Changes are made in turn, each to the position that the last one left. Resolves to whether this one was made. */
function change(fields) {
  waiting += 1;
  table.ariaBusy = "true";
  const made = queue.then(() => send(typeof fields === "function" ? fields() : fields));
  queue = made.catch(reportError).finally(() => (table.ariaBusy = (waiting -= 1) ? "true" : null));
  return queue;
}

async function send(fields) {
  const response = await post("change", fields).catch(() => null), text = await response?.text();
  if (!response) return report("The server cannot be reached. This browser has kept the board.");
  const page = parsed(text);
  if (!find("#status", page)) return report(find(".error", page)?.textContent ?? `The server refused that: ${text.slice(0, 200)}`);
  await released;
  report("");
  swap(page);
  return response.ok;
}

function swap(page) {
  const active = document.activeElement, { scrollTop, dataset: { scroll } } = find(".asking");
  const field = active.matches("#panel :is(input, select)") && `#panel [name="${active.name}"]${active.ariaLabel ? `[aria-label="${active.ariaLabel}"]` : ""}`;
  const unsent = active.matches("#panel input") && active.value !== (active.dataset.sent ?? active.defaultValue);
  swapping = true; // a field that is taken off the page reports a change
  for (const part of [...page.children]) document.getElementById(part.id).replaceWith(part);
  swapping = false;
  if (find(".asking").dataset.scroll === scroll && !find(".asking .error")) find(".asking").scrollTop = scrollTop;
  settle();
  // Whoever has gone on to the next field while the last was being sent stays there, with what he has typed.
  const again = field ? find(field) : active.dataset.key ? keyed(active.dataset.key) : null;
  again?.focus({ preventScroll: true });
  if (again && unsent) again.value = active.value;
  else if (again?.matches("input")) again.select();
}

function settle() {
  drawLayers(map, find("#layers"));
  viewport.show(box(), false);
  find("#pointed").hidden = true;
  if (boards.at(-1) !== state().position) boards = [...boards, state().position].slice(-MOST_UNDONE);
  localStorage.setItem("boards", JSON.stringify(boards));
  keyed("undo").disabled = boards.length < 2;
  loadThreats();
  for (const place of document.querySelectorAll("[data-from]")) loadInto(place);
}

const paused = () => new Promise((resolve) => setTimeout(resolve, PAUSE));
const fetched = (address) => post(address).then((response) => response.text(), () => "");

async function loadThreats() {
  const { position } = state();
  if (threats.position !== position) {
    map.classList.add("stale");
    await paused();
    if (position !== state().position) return;
    const page = parsed(await fetched("danger"));
    if (position !== state().position || !find(".tints", page)) return;
    drawLayers(map, find("svg", page));
    threats = { position, table: find("div", page).innerHTML };
  }
  map.classList.remove("stale");
  if (find("#threats")) find("#threats").innerHTML = threats.table;
}

async function loadInto(place) {
  await paused();
  const page = place.isConnected && parsed(await fetched(place.dataset.from));
  if (page) place.replaceChildren(find("main .error", page) ?? page);
}

function clickHex(hex) {
  if (hex) change({ act: "click", to: hex });
}

function undo() {
  change(() => {
    if (boards.length > 1) boards.pop();
    return { act: "select", position: boards.at(-1), selection: new URLSearchParams([...new URLSearchParams(state().selection)].filter(([name]) => ["tab", "hex"].includes(name))) };
  });
}

async function submit(form) {
  const fields = { act: form.dataset.act, ...Object.fromEntries(new FormData(form)) };
  for (const field of form.elements) field.dataset.sent = field.value;
  if (form.id !== "entry") {
    form.closest("[popover]")?.hidePopover();
    await change(fields);
    return form.closest("[popover]") && form.reset();
  }
  entry.value = ""; // at once, so that the next line can be typed
  const hex = fields.entry.trim().slice(0, 4);
  if (!hex) return;
  const made = await change(fields);
  find(`#entry [data-hex="${CSS.escape(hex)}"]`)?.remove();
  if (!made) keepRefused(fields.entry, hex);
}

/** A refused line stays on show until its hex is typed again, so that one who is not looking does not lose it. */
function keepRefused(line, hex) {
  const error = find(".asking .error"), reason = (error ?? find("#trouble")).textContent;
  const note = Object.assign(document.createElement("p"), { className: "error", role: "alert", title: "Click to correct it" });
  note.append(Object.assign(document.createElement("code"), { textContent: line }), ` ${reason}`);
  note.dataset.hex = hex;
  note.addEventListener("click", () => {
    note.remove();
    entry.value = line;
    entry.focus();
  });
  error?.remove();
  find("#entry").append(note);
}

// A stack follows the pointer. The viewport must not see that, or it would move the map instead.
find("#stage").addEventListener("pointerdown", (down) => {
  const stack = down.target.closest(".stack");
  if (!stack || !down.isPrimary) return;
  down.stopPropagation();
  const { hex, side } = stack.dataset, home = stack.getAttribute("transform"), done = new AbortController();
  const hexAt = ({ clientX, clientY }) => document.elementsFromPoint(clientX, clientY).find((under) => under.matches(".hex"))?.dataset.hex;
  let dragged = false;
  addEventListener("pointermove", (event) => {
    dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG;
    const { x, y } = viewport.onMap(event);
    if (dragged) stack.setAttribute("transform", `translate(${x} ${y})`);
  }, { signal: done.signal });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => {
    done.abort();
    stack.setAttribute("transform", home);
    viewport.ignoreClick();
    const to = dragged ? hexAt(event) : hex;
    if (end === "pointercancel" || !to) return;
    if (to === hex) clickHex(hex);
    else change({ act: "drag", side, from: hex, to });
  }, { signal: done.signal });
}, { capture: true });

addEventListener("click", ({ target }) => {
  const button = target.closest("button"), { key, show, zoom, undo: undoing, ...fields } = button?.dataset ?? {};
  if (fields.act) change(fields.act === "select" && key?.startsWith("Pick") ? () => ({ ...(keyed(key) ?? button).dataset }) : fields);
  else if (undoing !== undefined) undo();
  else if (show) showSheet(show, post);
  else if (zoom === "fit") viewport.show(box(), true);
  else if (zoom) viewport.zoom(Number(zoom));
});
addEventListener("submit", (event) => {
  if (event.target.dataset.act) {
    event.preventDefault();
    submit(event.target);
  } else if (waiting && event.target.action.includes("/board/")) {
    event.preventDefault(); // a field that has just been left is still on its way
    const address = event.submitter.getAttribute("formaction");
    queue.then(() => find(address ? `[formaction="${address}"]` : ".answering .primary")?.click());
  }
});
addEventListener("change", ({ target }) => target.matches("#panel select, [type=file]") && submit(target.form));
addEventListener("focusout", ({ target }) => {
  if (!swapping && target.matches("#panel input") && target.value !== (target.dataset.sent ?? target.defaultValue)) submit(target.form);
});
// A click that leaves a field must still find its button there when it ends.
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_CLICK);
  });
}, { capture: true });
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select");
  if (event.key === "Enter" && event.target.matches("#panel input")) {
    event.preventDefault();
    submit(event.target.form);
  }
  if (typing || find("#sheet").open) return;
  if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo();
  else if (/^[0-9]$/.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) entry.focus();
});
map.addEventListener("pointerover", (event) => describeHex(map, event));
map.addEventListener("pointerleave", (event) => describeHex(map, event));

viewport.show(box(), true);
if ("asked" in table.dataset || !boards.length) settle();
else change({ act: "select", position: boards.at(-1) }).then((restored) => restored || settle());
history.replaceState(null, "", "/board"); // so that a reload keeps the changes
