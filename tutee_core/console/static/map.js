// What the robot believes: a table or a floor from above, or a house's places.

import { $, empty, fill, h, sentence, svg } from "./dom.js";
import { state, watch } from "./link.js";
import { bounds, label, outline, pairs } from "./things.js";

const TABLE = [[-0.3, 0.02], [0.3, -0.3]]; // The least that is shown, about the arm's base.

export function drawMap(view) {
  const { map } = state;
  if (!map) return fill(view, empty("eye", "Nothing seen yet", "What I see will show here, once I have had a look."));
  if (map.kind === "house") return fill(view, house(map.places));
  if (!view.querySelector(".frame")) fill(view, h("div.frame", {}, h("div.overlay")));
  const floor = map.kind === "floor" && state.floor?.corners && state.floor;
  // At a table, ahead is up and the robot's left is left. On a floor, y is up.
  const turned = map.kind === "table" ? ([x, y]) => [-y, -x] : ([x, y]) => [x, -y];
  const things = map.shapes.map((one) => ({
    ...one,
    points: shown(pairs(one.outline).map(turned)),
    look: `${one.sort} ${one.hidden ? "hidden" : ""}`,
    paint: CSS.supports("color", one.colour) && one.colour,
    within: one.sort === "room",
    tiny: map.kind === "floor" && one.sort === "item",
  }));
  const always = floor ? pairs(floor.corners).map(turned) : TABLE;
  const box = bounds([...always, ...things.flatMap((one) => one.points)]);
  const margin = 0.09 * Math.max(box.width, box.height);
  const shows = { left: box.left - margin, top: box.top - margin, width: box.width + 2 * margin, height: box.height + 2 * margin };
  view.firstChild.style.setProperty("--ratio", shows.width / shows.height);
  const ground = map.kind === "table" ? [table(box, margin * 0.7), robot("arm", 0.04)] : [floor && grid(floor), robot("base", 0.26)];
  outline(view.querySelector(".overlay"), shows, things, ground);
  place();
}

/** A spot or a person may be only a point. */
function shown(points) {
  const [x, y] = points[0];
  const around = (_, n) => [x + 0.12 * Math.cos((n * Math.PI) / 6), y + 0.12 * Math.sin((n * Math.PI) / 6)];
  return points.length > 2 ? points : Array.from({ length: 12 }, around);
}

const table = ({ left, top, width, height }, rim) =>
  svg("rect", { class: "free", x: left - 2 * rim, y: top - rim, width: width + 4 * rim, height: height + 2 * rim, rx: rim / 2 });

const grid = ({ origin: [x, y], cell, free, taken }) =>
  svg("g", { transform: `translate(${x} ${-y}) scale(${cell} ${-cell})`, "shape-rendering": "crispEdges" },
    svg("path", { class: "free", d: free }), svg("path", { class: "taken", d: taken }));

const robot = (id, radius) =>
  svg("g", { id, class: "robot" },
    svg("g", { transform: `scale(${radius})` },
      svg("circle", { r: 1 }),
      svg("path", { d: "M.6 0L-.4 .48L-.18 0L-.4 -.48z", transform: id === "arm" && "rotate(-90)" })));

function place() {
  const [x, y, yaw] = state.pose ?? [0, 0, 0];
  $("#base")?.setAttribute("transform", `translate(${x} ${-y}) rotate(${(-yaw * 180) / Math.PI})`);
  $("#base")?.setAttribute("visibility", state.pose ? "visible" : "hidden");
}
watch(["pose"], place);

function house(places) {
  const marker = (one) => one.here && h("img", { src: "icon.svg", alt: "I am here", title: "I am here" });
  const tag = (one) => label(one, { "data-sort": one.sort }, one.states.length && h("i", {}, one.states.join(", ")));
  const contents = (one) => one.holds.flatMap((inner) => [tag(inner), ...contents(inner)]);
  const fixture = (one) => h("li", {}, tag(one), marker(one), contents(one));
  const room = (name, here, holds) =>
    h(here ? "section.room.here" : "section.room", {},
      h("h3", {}, sentence(name), marker({ here: here && !holds.some((one) => one.here) })),
      holds.length ? h("ul", {}, holds.map(fixture)) : h("p", {}, "I have not looked here yet."));
  const loose = places.filter((one) => one.sort !== "room");
  return h("div.house", {},
    places.filter((one) => one.sort === "room").map((one) => room(one.name, one.here, one.holds)),
    loose.length && room(loose.length < places.length ? "elsewhere" : "around me", false, loose));
}
