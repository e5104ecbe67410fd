// How each node is, and the latest notices about the system itself.

import { $, clock, empty, fill, h, sentence } from "./dom.js";
import { state, watch } from "./link.js";

const JOBS = {
  motion: "Safety checks", intake: "Listening", parser: "Understanding", dialogue: "Talking", perception: "Seeing",
  decision: "Planning", executor: "Moving", memory: "Remembering", console: "This console",
};
const LEVELS = { ok: "Fine", warn: "Waiting", error: "Trouble" };

function part({ name, level, message }) {
  const node = name.replace(/^tutee: (node )?/, "");
  const about = level === "ok" ? node in JOBS && name.includes("node") && node : sentence(message);
  return h("li", {}, h("span", {}, JOBS[node] ?? sentence(node), about && h("small", {}, about)),
    h("span", { class: `level ${level}` }, LEVELS[level]));
}

watch(["health", "chat"], () => {
  const notices = state.chat.filter((entry) => entry.kind === "notice").reverse();
  $("#health-tab").classList.toggle("trouble", state.health.some((one) => one.level === "error"));
  fill($("#health"),
    state.health.length ? h("ul.rows", {}, state.health.map(part)) : empty("alert", "No reports yet", "Each part reports here once it has started."),
    notices.length && h("h3", {}, "Notices"),
    notices.length && h("ul.rows", {}, notices.map(({ text, time }) => h("li", {}, h("span", {}, sentence(text), h("small", {}, clock(time)))))));
});
