const all = (selector) => [...document.querySelectorAll(selector)];
const ids = ["back", "next", "chooser", "slider", "scenes", "zoom"];
const [back, next, chooser, slider, story, zoom] = ids.map((id) => document.getElementById(id));
const map = document.querySelector(".board svg");
const whole = map.getAttribute("viewBox").split(" ").map(Number);
const scenes = all(".scene");
let current = 0;

function closeUp(point) {
  const size = whole.slice(2).map((length) => length / 2);
  const corner = point.map((at, axis) => whole[axis] + Math.max(0, Math.min(size[axis], at - whole[axis] - size[axis] / 2)));
  return [...corner, ...size];
}

function offer(start) {
  const place = document.getElementById("again"), link = place.querySelector("a");
  place.hidden = !start;
  if (!start) return;
  place.querySelector("span span").textContent = start.when;
  const text = start.lines.map((number) => `${film.lines[number]}\n`).join("");
  link.href = start.link || `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
  if (!start.link) link.download = `${start.when.toLowerCase().replace(/\W+/g, "-")}.txt`;
}

function show(wanted) {
  current = Math.max(0, Math.min(scenes.length - 1, wanted));
  all(".board .marks, .board .pieces").forEach((layer, index) => {
    layer.innerHTML = film.shots[current][index].map((number) => film.elements[number]).join("");
  });
  const focus = zoom.checked && film.foci[current];
  map.setAttribute("viewBox", (focus ? closeUp(focus) : whole).join(" "));
  scenes.forEach((scene, index) => scene.classList.toggle("current", index === current));
  all(".standing p").forEach((line, side) => {
    const margin = film.margins[side][current];
    line.querySelector(".points").textContent = film.points[side][current];
    line.querySelector(".margin").textContent = `${Math.abs(margin)} ${margin < 0 ? "under" : "over"}`;
  });
  for (const chart of all(".chart")) {
    chart.querySelector(".cursor").setAttribute("transform", `translate(${(current + 0.5) * chart.dataset.step})`);
  }
  chooser.selectedIndex = slider.value = current;
  back.disabled = current === 0;
  next.disabled = current === scenes.length - 1;
  offer(film.offers[film.offered[current]]);
  story.scrollTop = 0;
}

// The address names the step, so that it can be bookmarked, or pointed out to the other player.
function go(wanted) {
  show(wanted);
  location.replace(`#${current + 1}`);
}
const follow = () => show((parseInt(location.hash.slice(1)) || 1) - 1);

back.onclick = () => go(current - 1);
next.onclick = () => go(current + 1);
zoom.onchange = () => show(current);
chooser.onchange = () => go(chooser.selectedIndex);
slider.oninput = () => show(Number(slider.value));
slider.onchange = () => go(current);
for (const link of all("td a")) link.onclick = () => scrollTo(0, 0);
for (const chart of all(".chart")) {
  chart.onclick = (click) => {
    const { x } = new DOMPoint(click.clientX, click.clientY).matrixTransform(chart.getScreenCTM().inverse());
    go(Math.floor((x - chart.dataset.left) / chart.dataset.step));
    scrollTo(0, 0);
  };
}
onkeydown = (key) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key.key];
  if (!step || key.altKey || key.metaKey) return;
  key.preventDefault();
  go(current + step);
};
onhashchange = follow;
document.body.classList.add("stepping");
follow();
