// The live camera, and the map. Until a picture has come, there is only the map.

import { $, sentence, tabs, write } from "./dom.js";
import { state, watch } from "./link.js";
import { drawMap } from "./map.js";
import { options } from "./speaking.js";
import { outline, pairs, spread } from "./things.js";

const select = tabs($("#stage [role=tablist]"));
const canvas = $("#camera canvas");
let painting = false;

async function paint() {
  const { picture } = state;
  if (painting || !picture) return;
  painting = true;
  try {
    const bytes = Uint8Array.from(atob(picture), (letter) => letter.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    Object.assign(canvas, { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    image.close();
  } finally {
    painting = false;
  }
  if (picture !== state.picture) paint();
}
watch(["picture"], paint);

watch(["camera"], () => {
  const [tab, blind] = [$("#camera-tab"), !state.camera];
  if (tab.hidden === blind) return;
  tab.hidden = blind;
  document.body.classList.toggle("blind", blind);
  select(blind ? "map-tab" : sessionStorage.getItem(tab.id) ?? tab.id);
});

watch(["camera", "choices", "turn"], () => {
  if (!state.camera) return;
  const { width, height, regions } = state.camera;
  $("#camera .frame").style.setProperty("--ratio", width / height);
  const things = regions.map((one) => ({ ...one, points: pairs(one.outline) }));
  outline($("#camera .overlay"), { left: 0, top: 0, width, height }, things);
});

watch(["live", "link"], () => {
  const live = state.live && state.link === "up";
  $("#live").className = live ? "on" : "";
  write($("#live"), live ? "Live" : "Last look");
});

watch(["map", "choices", "turn"], () => {
  const [asking, held] = [options().length > 0, state.map?.held];
  $("#stage").classList.toggle("asking", asking);
  write($("#caption"), asking ? "Click the one that you mean" : held ? sentence(`holding the ${held}`) : "");
});

watch(["map", "floor", "choices", "turn"], () => drawMap($("#map")));

const resized = new ResizeObserver((views) => views.forEach(({ target }) => target.querySelectorAll(".overlay").forEach(spread)));
document.querySelectorAll(".view").forEach((view) => resized.observe(view));
