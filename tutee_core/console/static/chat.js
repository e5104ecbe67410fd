// The conversation, the buttons that fit the robot's question, and the box to type in.

import { $, button, clock, fill, h, icon, sentence } from "./dom.js";
import { state, watch } from "./link.js";
import { answer, draft, options, say, sayOnSubmit } from "./speaking.js";

const PROMPTS = {
  choice: "Click one, or describe it",
  detail: "Type your answer",
  confirmation: "Yes, no, or what you meant",
  steps: "What is the next step?",
};
const ENDINGS = { done: "check", stopped: "stop", failed: "cross" };
const log = $("#log");
const line = $("#line");
const rows = new Map();
let following = true;

function row({ kind, text, note, time }) {
  const who = (name) => h("span.unseen", {}, `${name}: `);
  if (kind === "line") {
    return h("div.line", { title: clock(time) }, who("You"), h("p", {}, text), note && h("small", {}, `by ${note}`));
  }
  if (kind === "said") return h("div", { class: `said ${note}`, title: clock(time) }, who("Tutee"), h("p", {}, text));
  if (kind === "notice") return h("div.notice", {}, icon("alert"), h("p", {}, sentence(text)));
  const mark = note in ENDINGS ? icon(ENDINGS[note]) : h("span.spinner");
  return h("div", { class: `action ${note}` }, mark, who(note), h("p", {}, sentence(text)));
}

// Rows that are there already are left alone, or a screen reader would read them all again.
watch(["chat"], () => {
  const entries = new Map(state.chat.map((entry) => [JSON.stringify(entry), entry]));
  for (const [key, node] of rows) if (!entries.has(key)) rows.delete(key) && node.remove();
  let next = null;
  for (const [key, entry] of [...entries].reverse()) {
    if (!rows.has(key)) rows.set(key, log.insertBefore(row(entry), next));
    next = rows.get(key);
  }
  follow();
});

function follow() {
  if (following) log.scrollTop = log.scrollHeight;
}
const size = () => `${log.clientWidth} ${log.clientHeight}`;
let scrolled = 0;
let known = size();
log.addEventListener("scroll", () => {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  // A change of size scrolls it too, and that is not the user going back.
  following = atEnd || (following && (log.scrollTop >= scrolled || size() !== known));
  scrolled = log.scrollTop;
});
new ResizeObserver(() => {
  known = size();
  follow();
}).observe(log);

function names() {
  const within = (place) => [place, ...place.holds.flatMap(within)];
  const { shapes = [], places = [] } = state.map ?? {};
  return new Map([...shapes, ...places.flatMap(within)].map((one) => [one.thing, one.name]));
}

function replies() {
  const { wants, busy, stopped } = state.turn;
  const reply = (kind, mark, label, onclick) => button(kind, { "data-key": label, onclick }, mark && icon(mark), label);
  const undo = reply("", "undo", "Undo", () => answer("undo"));
  const correct = reply("", "pen", "Correct", () => draft("no, "));
  const leave = reply("", "", "Never mind", () => answer("never mind"));
  if (!wants) return [];
  if (busy) return [reply("", "", "What are you doing?", () => say("what are you doing?"))];
  switch (wants) {
    case "choice": {
      const named = names();
      const option = (thing, at) =>
        button(".option", { "data-key": thing, onclick: () => answer(`number ${at + 1}`) },
          h("b", {}, `${at + 1}`), named.get(thing));
      return [...options().map(option), leave];
    }
    case "confirmation":
      return [reply(".primary", "check", "Yes", () => answer("yes")), reply("", "cross", "No", () => answer("no")), correct];
    case "detail":
      return [leave];
    case "steps":
      return [
        reply(".primary", "check", "That's all", () => answer("that's all")), undo, correct,
        reply("", "", "Cancel the lesson", () => answer("cancel the lesson")),
      ];
  }
  if (!state.chat.some((entry) => entry.kind === "line")) {
    return ["What do you see?", "What can you do?"].map((text) => reply("", "", text, () => say(text)));
  }
  const last = state.chat.findLast((entry) => entry.kind === "line").text;
  return [
    stopped && reply(".primary", "play", "Continue", () => answer("continue")), undo,
    /^undo\b/i.test(last) ? reply("", "redo", "Redo", () => answer("redo")) : correct,
  ];
}

let offered = "";
watch(["turn", "choices", "map", "chat"], () => {
  const [bar, buttons] = [$("#answers"), replies().filter(Boolean)];
  const now = buttons.map((one) => one.textContent).join();
  if (now === offered) return; // A button that is replaced under a finger loses the click.
  const focused = bar.contains(document.activeElement) && document.activeElement.matches(":focus-visible");
  offered = now;
  fill(bar, buttons);
  if (focused && !bar.contains(document.activeElement)) line.focus();
  follow();
});

watch(["turn"], () => (line.placeholder = (!state.turn.busy && PROMPTS[state.turn.wants]) || "Tell me what to do"));

sayOnSubmit($("#composer"));
$("#composer").addEventListener("submit", () => (following = true));
line.value = sessionStorage.getItem("draft") ?? "";
line.addEventListener("input", () => sessionStorage.setItem("draft", line.value));
line.addEventListener("keydown", (event) => {
  const last = state.chat.findLast((entry) => entry.kind === "line");
  if (event.key !== "ArrowUp" || line.value || !last) return;
  event.preventDefault();
  draft(last.text);
});
addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (options()[event.key - 1]) answer(`number ${event.key}`);
  if (event.key !== "/") return;
  event.preventDefault();
  line.focus();
});
