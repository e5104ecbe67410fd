// Outlines with labels, which the camera and the map share. Either can be clicked.

import { button, fill, h, svg } from "./dom.js";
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
      class: `${one.look ?? ""} ${options().includes(one.thing) ? "option" : ""}`,
      style: one.paint ? { "--paint": one.paint } : {},
      onclick: () => point(one),
    }, svg("title", {}, one.name)));
  const labels = placed.filter((one) => !one.tiny || options().includes(one.thing)).map(({ box, ...one }) => {
    const x = (box.left + box.width / 2 - view.left) / view.width;
    const y = (box.top + (one.within ? box.height / 2 : 0) - view.top) / view.height;
    return label(one, { "data-within": one.within, style: { left: `${100 * x}%`, top: `${100 * y}%` } });
  });
  const viewBox = `${view.left} ${view.top} ${view.width} ${view.height}`;
  fill(overlay, svg("svg", { viewBox, "aria-hidden": "true" }, under, shapes), labels);
  spread(overlay);
}

/** Keeps the labels inside the view, off each other, and off small things. A question's go first. */
export function spread(overlay) {
  const [frame, taken] = [overlay.closest(".view").getBoundingClientRect(), []];
  const small = [...overlay.querySelectorAll("polygon, .robot")].map((one) => one.getBoundingClientRect()).filter((box) => box.height < 60);
  const labels = [...overlay.querySelectorAll(".tag")];
  for (const one of labels.sort((a, b) => b.matches(".option") - a.matches(".option"))) {
    one.style.margin = "0";
    const { left, top, width, height } = one.getBoundingClientRect();
    const x = Math.max(frame.left + 2, Math.min(left, frame.right - width - 2));
    const covers = (y) => (t) => x < t.x + t.width && t.x < x + width && y < t.y + t.height + 1 && t.y < y + height + 1;
    const isFree = (y) => y >= frame.top && y + height <= frame.bottom && !taken.some(covers(y));
    const shifts = Array.from({ length: 30 }, (_, n) => (n % 2 ? -1 : 1) * Math.ceil(n / 2) * 6);
    const free = shifts.map((shift) => top + shift).filter(isFree);
    const y = free.find((at) => !small.some(covers(at))) ?? free[0] ?? top;
    one.style.margin = `${y - top}px 0 0 ${x - left}px`;
    taken.push({ x, y, width, height });
  }
}
