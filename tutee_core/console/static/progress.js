// The learned task's automaton and the plan for its step, each with what is under way lit.

import { $, empty, fill, h, icon, sentence } from "./dom.js";
import { state, watch } from "./link.js";

function plan({ title, stages, current }) {
  const step = ({ text, reason }, at) =>
    h(at < current ? "li.done" : "li", { "aria-current": at === current && "step" },
      h("span.mark", {}, at < current ? icon("check") : `${at + 1}`),
      h("div", {}, sentence(text), reason && h("small", {}, `Because ${reason}`)));
  return h("section.plan", {}, h("h3", {}, title ? `Plan: ${title}` : "Plan"), h("ol.stages", {}, stages.map(step)));
}

function automaton({ title, stages, current }) {
  const exits = (stage) => (stage.test ? [stage.then, stage.otherwise] : [stage.then]);
  const where = (to) => (to < 0 ? "done" : `step ${to + 1}`);
  const onward = (stage, at) =>
    stage.test ? `Yes: ${where(stage.then)}. No: ${where(stage.otherwise)}.`
      : stage.then !== at + 1 && (stage.then >= 0 || at + 1 < stages.length) && `Then: ${where(stage.then)}.`;
  const step = (stage, at) =>
    h(stage.test ? "li.test" : "li", {
      "aria-current": at === current && "step",
      "data-leaves": !exits(stage).includes(at + 1),
      style: { "grid-row": at + 1 },
    },
    h("span.mark", {}, `${at + 1}`),
    h("div", {}, sentence(stage.text) + (stage.test ? "?" : ""), onward(stage, at) && h("small", {}, onward(stage, at))));
  // A move to any step but the next is an arc at the side, the longer the further out.
  const jumps = stages.flatMap((stage, at) => exits(stage).filter((to) => to >= 0 && to !== at && to !== at + 1).map((to) => [at, to]));
  const arc = ([from, to]) =>
    h(to < from ? "li.arc.back" : "li.arc", {
      "aria-hidden": "true",
      style: { "grid-row": `${Math.min(from, to) + 1} / ${Math.max(from, to) + 1}`, "--reach": Math.min(Math.abs(to - from), 4) },
    });
  return h("section.automaton", {}, h("h3", {}, `Task: ${title}`),
    h(jumps.length ? "ol.stages.jumps" : "ol.stages", {}, stages.map(step), jumps.map(arc)));
}

watch(["plan", "automaton", "turn"], () => {
  const view = $("#progress");
  const parts = [state.turn.busy && state.automaton.stages.length && automaton(state.automaton), state.plan.stages.length && plan(state.plan)];
  fill(view, parts.some(Boolean) ? parts : empty("route", "Nothing just now", "My plan shows here as I work, with the step that I am on lit."));
  for (const lit of view.querySelectorAll("[aria-current]")) {
    const part = lit.closest("section");
    part.scrollTop = lit.offsetTop - (part.clientHeight - lit.offsetHeight) / 2;
  }
});
