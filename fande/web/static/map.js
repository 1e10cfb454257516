// What the table and the board editor both do with the map and the sheet that opens over it.

export const find = (selector, within = document) => within.querySelector(selector);
export const keyed = (key) => find(`#table [data-key="${CSS.escape(key)}"]`);
export const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;

/** Give a group of the map new children, leaving those that are the same, so that they are not drawn again. */
function patch(group, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.outerHTML));
  for (const child of [...group.children]) if (!wanted.has(child.outerHTML)) child.remove();
  const kept = [...group.children];
  for (const child of [...fresh.children]) {
    if (kept[0]?.isEqualNode(child)) kept.shift();
    else group.insertBefore(child, kept[0] ?? null);
  }
  for (const child of kept) child.remove();
}

/** Move the groups of an SVG element to the map. A new one goes over the ground, and under its borders and numbers. */
export function drawLayers(map, layers) {
  for (const layer of [...layers.children]) {
    const old = find(`g.${layer.classList[0]}`, map);
    if (old) patch(old, layer);
    else if (layer.matches(".tags")) map.append(layer);
    else find("g[pointer-events]", map).before(layer);
  }
  layers.replaceChildren();
}

/** List what is in the hex under the pointer, and return that hex. */
export function describeHex(map, event) {
  const hex = event.target.closest("[data-hex]")?.dataset.hex;
  const titles = [...map.querySelectorAll(`.pieces [data-hex="${hex}"] > title`)].map((title) => title.textContent);
  Object.assign(find("#pointed"), { textContent: titles.join("\n"), hidden: !titles.length });
  return hex;
}

/** Open the page's template of this name, or else what `load` fetches. */
export async function showSheet(name, load) {
  const sheet = find("#sheet"), content = find("div", sheet);
  content.innerHTML = find(`template#${name}`)?.innerHTML ?? (await (await load(name)).text());
  sheet.showModal();
  sheet.scrollTop = name === "log" ? sheet.scrollHeight : 0;
}

find("#sheet").addEventListener("click", ({ target, offsetX, offsetY }) => {
  const outside = offsetX < 0 || offsetY < 0 || offsetX > target.offsetWidth || offsetY > target.offsetHeight;
  if (target.id === "sheet" && outside) target.close();
});
