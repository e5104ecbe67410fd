// The learned tasks as a tree. An edit goes to the dialogue, which checks it and can undo it.

import { $, button, empty, fill, h, icon, iconButton, sentence } from "./dom.js";
import { state, watch } from "./link.js";
import { draft, request, sayOnSubmit } from "./speaking.js";

const MOST_SHOWN = 50;
const list = $("#task-list");
const opened = new Set(JSON.parse(sessionStorage.getItem("opened")));
/** The edit that is being typed: `heading`, `revision`, `act`, `step`, `words`, maybe `problem`. */
let editing = null;

const keyed = (key) => list.querySelector(`[data-key="${CSS.escape(key ?? "")}"]`);

function edit(change) {
  const back = editing?.heading;
  editing = change && { revision: state.tasks.revision, step: 1, words: "", ...change };
  draw();
  const box = list.querySelector("textarea");
  (box ?? keyed(back))?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}

async function submit(change) {
  const refused = (problem) => edit({ ...editing, problem, revision: state.tasks.revision });
  const whole = { revision: state.tasks.revision, ...editing, ...change };
  if (await request("/edit", whole, editing ? refused : undefined)) edit(null);
}

function editor(label, ...more) {
  const onsubmit = (event) => (event.preventDefault(), submit());
  const onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), event.target.form.requestSubmit());
  return h("form.editor", { onsubmit },
    h("textarea", {
      "aria-label": label, placeholder: label, required: true, autocapitalize: "off", enterkeyhint: "done",
      "data-key": "editor", onkeydown, oninput: ({ target }) => (editing.words = target.value),
    }, editing.words),
    editing.problem && h("p.problem", { role: "alert" }, `${sentence(editing.problem)}.`),
    h("div.buttons", {}, h("button.primary", {}, "Save"), button(".quiet", { onclick: () => edit(null) }, "Cancel"), more));
}

/** A step that calls another task opens to show that task's steps, and so on down. */
function part({ text, parts, calls }) {
  const called = calls && state.tasks.trees.find((one) => one.heading === calls);
  if (!called) return h("li", {}, sentence(text), parts && h("ul", {}, parts.map(part)));
  const ontoggle = ({ target }) => {
    const ways = called.methods.map(({ when, steps }) => {
      const inner = steps.flatMap((step) => step.parts);
      return when ? [{ text: `if ${when}`, parts: inner }] : inner;
    });
    fill(target.lastChild, ways.flat().map(part));
  };
  return h("li", {}, h("details", { ontoggle }, h("summary", {}, sentence(text), icon("open")), h("ul")));
}

function task({ heading, name, methods }) {
  const is = (act, step) => editing?.heading === heading && editing.act === act && (!step || editing.step === step);
  const last = methods.at(-1).steps.at(-1).number;
  const row = ({ number: step, words, parts }) => [
    is("before", step) && h("li", {}, editor("The new step")),
    h("li", {}, h("span.mark", {}, `${step}`), is("change", step)
      ? editor(`Step ${step}`,
        iconButton("plus", "Add a step before this one", () => edit({ heading, act: "before", step })),
        last > 1 && iconButton("bin", "Remove this step", () => submit({ act: "delete" })))
      : [h("ul.parts", {}, parts.map(part)),
        iconButton("pen", `Change step ${step} of ${name}`, () => edit({ heading, act: "change", step, words }), { "data-key": `${heading} ${step}` })]),
  ];
  const way = ({ when, steps }) => [
    (when || methods.length > 1) && h("h4", {}, when ? `If ${when}` : "Otherwise"),
    h("ol.steps", {}, steps.map(row)),
  ];
  const action = (mark, label, onclick) => button(".quiet", { "data-key": `${heading} ${label}`, onclick }, icon(mark), label);
  const ontoggle = ({ target }) => {
    opened[target.open ? "add" : "delete"](heading);
    sessionStorage.setItem("opened", JSON.stringify([...opened].slice(-MOST_SHOWN)));
  };
  return h("details.task", { open: opened.has(heading), ontoggle },
    h("summary", { "data-key": heading }, icon("open"), h("strong", {}, sentence(name)), h("small", {}, `${last} step${last > 1 ? "s" : ""}`)),
    methods.map(way),
    is("after") ? editor("The new last step") : is("rename") ? editor("The new name") : h("div.actions", {},
      action("play", "Use", () => draft(name.replace(/\b(something|things)$/, ""))),
      action("plus", "Add step", () => edit({ heading, act: "after", step: last })),
      action("pen", "Rename", () => edit({ heading, act: "rename", words: name })),
      action("bin", "Forget", () => ((editing = null), submit({ heading, act: "forget" })))));
}

function draw() {
  const [{ trees }, filter] = [state.tasks, $("#filter")];
  filter.parentElement.hidden = trees.length < 8 && !filter.value;
  const found = trees.filter((one) => one.name.toLowerCase().includes(filter.value.trim().toLowerCase()));
  const more = found.length - MOST_SHOWN;
  fill(list, found.slice(0, MOST_SHOWN).map(task),
    more > 0 && h("p.note", {}, `And ${more} more. Type part of a name to find one.`),
    trees.length && !found.length && h("p.note", {}, "No task has that in its name."),
    !trees.length && empty("book", "No tasks yet", "Name one, such as “tidy up”, and I will ask you how it is done."));
}

let known = null;
watch(["tasks"], () => {
  // What has just been learned or renamed is shown open.
  const fresh = state.tasks.trees.filter((one) => !known?.has(one.heading));
  if (fresh.length <= 3) for (const { heading } of fresh) opened.add(heading);
  known = new Set(state.tasks.trees.map((one) => one.heading));
  const hadFocus = list.contains(document.activeElement);
  draw();
  if (hadFocus && !list.contains(document.activeElement)) (keyed(fresh[0]?.heading) ?? $("#teach input")).focus();
});
$("#filter").addEventListener("input", draw);
sayOnSubmit($("#teach"), (name) => `I want to teach you how to ${name}`);
