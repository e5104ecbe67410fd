// Outlines with labels, which the camera and the map share. Either can be clicked.

import { button, fill, h, svg } from "./dom.js";
import { state } from "./link.js";
import { options, point } from "./speaking.js";

/** A thing's name as a button, with its number while the robot asks which one. */
export function label(one, attributes = {}, ...more) {
  const number = options().indexOf(one.thing) + 1;
  const kind = number ? ".tag.option" : options().length ? ".tag.other" : ".tag";
  return button(kind, { "data-key": one.thing, onclick: () => point(one), ...attributes },
    number && h("b", {}, `${number}`), one.name, ...more);
}

export function bounds(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((one) => one[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

export const pairs = (flat) => flat.flatMap((x, at) => (at % 2 ? [] : [[x, flat[at + 1]]]));

/** Each thing has `points` within `view`, which the overlay covers. `under` is drawn first. */
export function outline(overlay, view, things, ...under) {
  const placed = things.map((one) => ({ ...one, box: bounds(one.points) }));
  placed.sort((a, b) => b.box.width * b.box.height - a.box.width * a.box.height); // Small ones on top.
  const shapes = placed.map((one) =>
    svg("polygon", {
      points: one.points.join(" "),
      class: `${one.look ?? ""} ${state.choices.includes(one.thing) ? "option" : ""}`,
      style: one.paint ? { "--paint": one.paint } : {},
      onclick: () => point(one),
    }, svg("title", {}, one.name)));
  const labels = placed.filter((one) => !one.tiny || options().includes(one.thing)).map(({ box, ...one }) => {
    const x = (box.left + box.width / 2 - view.left) / view.width;
    const y = (box.top + (one.within ? box.height / 2 : 0) - view.top) / view.height;
    const shape = placed.findIndex(({ thing }) => thing === one.thing);
    return label(one, { "data-shape": shape, "data-within": one.within, style: { left: `${100 * x}%`, top: `${100 * y}%` } });
  });
  const viewBox = `${view.left} ${view.top} ${view.width} ${view.height}`;
  fill(overlay, svg("svg", { viewBox, "aria-hidden": "true" }, under, shapes), svg("svg", { class: "stems", "aria-hidden": "true" }), labels);
  spread(overlay);
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const steps = (count, size) => Array.from({ length: 2 * count + 1 }, (_, n) => (n - count) * size);
const cost = ([x, y]) => Math.hypot(0.6 * x, y); // A label is wide, so it goes sideways more readily.
/** How far a label may be moved, in pixels, the least first. */
const SHIFTS = steps(7, 12).flatMap((x) => steps(14, 6).map((y) => [x, y])).sort((a, b) => cost(a) - cost(b));

/** Keeps the labels inside the view, off each other, and off small things. A question's go first. */
export function spread(overlay) {
  const [view, taken] = [overlay.closest(".view").getBoundingClientRect(), []];
  if (!view.width || !overlay.firstChild) return;
  const boxes = (selector) => [...overlay.querySelectorAll(selector)].map((one) => one.getBoundingClientRect());
  const [shapes, [origin], stems] = [boxes("polygon"), boxes(".stems"), []];
  const small = [...shapes, ...boxes(".robot")].filter((box) => box.height < 50);
  const labels = [...overlay.querySelectorAll(".tag")].sort((a, b) => b.matches(".option") - a.matches(".option"));
  for (const one of labels) {
    one.style.margin = "0";
    const { x, y, width, height } = one.getBoundingClientRect();
    const places = SHIFTS.map(([right, down]) => ({
      x: Math.max(view.left + 2, Math.min(x + right, view.right - width - 2)),
      y: Math.max(view.top + 2, Math.min(y + down, view.bottom - height - 2)),
      width: width + 2,
      height: height + 2,
    }));
    const clearOf = (others) => places.find((place) => !others.some((box) => overlap(place, box)));
    const place = clearOf([...taken, ...small]) ?? clearOf(taken) ?? places[0];
    one.style.margin = `${place.y - y}px 0 0 ${place.x - x}px`;
    taken.push(place);
    if (!one.matches("[data-within]")) stems.push(stem(place, shapes[one.dataset.shape], origin));
  }
  fill(overlay.querySelector(".stems"), stems);
}

/** From a label's edge to its shape's, so that a label that had to move is not taken for another's. */
function stem(from, to, origin) {
  const nearest = (box, x, y) => [Math.max(box.x, Math.min(x, box.x + box.width)), Math.max(box.y, Math.min(y, box.y + box.height))];
  const [x, y] = [to.x + to.width / 2, to.y + to.height / 2];
  const [x1, y1] = nearest({ x: from.x + 12, y: from.y + 3, width: from.width - 26, height: from.height - 8 }, x, y);
  const share = Math.min(1, 1 / Math.hypot((2 * (x1 - x)) / to.width, (2 * (y1 - y)) / to.height));
  return svg("path", { d: `M${x1 - origin.x} ${y1 - origin.y}l${(1 - share) * (x - x1)} ${(1 - share) * (y - y1)}` });
}
