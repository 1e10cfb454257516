// Moving about the map: drag, wheel and pinch. A tap that does not drag is passed on as a click on a hex.

const DRAG = 6; // pixels
const NARROWEST = 200, WIDEST = 3000; // map units

export class Viewport {
  #svg;
  #fitted = [0, 0, 1, 1];
  #box = null; // set while the person has moved the map himself
  #fingers = new Map();
  #dragged = false;

  constructor(svg, onTap) {
    this.#svg = svg;
    svg.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.#fingers.clear();
      this.#fingers.set(event.pointerId, event);
      this.#dragged = this.#fingers.size > 1;
    });
    addEventListener("pointermove", (event) => this.#move(event));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => this.#fingers.delete(event.pointerId));
    svg.addEventListener("click", (event) => this.#dragged || onTap(event));
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(Math.max(-100, Math.min(100, event.deltaY * (event.deltaMode ? 30 : 1))) / 500), event);
    }, { passive: false });
  }

  /** Keep a box in view. Until `afresh`, the view only grows, so that the map does not jump about. */
  show(box, afresh) {
    if (afresh) this.#box = null;
    this.#fitted = afresh ? box : union(this.#fitted, box);
    this.#draw();
  }

  /** The click that ends this press has been dealt with. */
  ignoreClick() {
    this.#dragged = true;
  }

  zoom(factor, pointer) {
    const [x, y, width, height] = this.#box ?? this.#fitted;
    if (factor < 1 ? width < NARROWEST : width > WIDEST) return;
    const about = pointer ? this.onMap(pointer) : { x: x + width / 2, y: y + height / 2 };
    this.#box = [about.x - (about.x - x) * factor, about.y - (about.y - y) * factor, width * factor, height * factor];
    this.#draw();
  }

  #move(event) {
    const last = this.#fingers.get(event.pointerId);
    if (!last || (!this.#dragged && apart(last, event) < DRAG)) return;
    this.#dragged = true;
    this.#fingers.set(event.pointerId, event);
    const other = [...this.#fingers.values()].find((finger) => finger !== event);
    if (other) return this.zoom(apart(other, last) / apart(other, event), other);
    const from = this.onMap(last), to = this.onMap(event), [x, y, ...size] = this.#box ?? this.#fitted;
    this.#box = [x + from.x - to.x, y + from.y - to.y, ...size];
    this.#draw();
  }

  onMap({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM().inverse());
  }

  #draw() {
    const box = (this.#box ?? this.#fitted).join(" ");
    if (box !== this.#svg.getAttribute("viewBox")) this.#svg.setAttribute("viewBox", box);
  }
}

function apart(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
}

function union([x, y, width, height], [u, v, otherWidth, otherHeight]) {
  const left = Math.min(x, u), top = Math.min(y, v);
  return [left, top, Math.max(x + width, u + otherWidth) - left, Math.max(y + height, v + otherHeight) - top];
}
