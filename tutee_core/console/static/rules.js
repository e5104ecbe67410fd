// The owner's rules. The dialogue reads each change back, and waits for a yes.

import { $, empty, fill, h, icon, iconButton, sentence } from "./dom.js";
import { state, watch } from "./link.js";
import { say, sayOnSubmit } from "./speaking.js";

const rule = (title, at) =>
  h("li", {}, icon("shield"), h("span", {}, sentence(title)),
    iconButton("bin", `Remove the rule: ${title}`, () => say(`remove rule ${at + 1}`), { "data-key": title }));

watch(["rules"], () =>
  fill($("#rule-list"), state.rules.length
    ? h("ol.rows", {}, state.rules.map(rule))
    : empty("shield", "No rules of yours yet", "Give me one, such as “never put a ball in the bowl”, and I will check every move against it.")));

sayOnSubmit($("#add-rule"), (text) => `new rule: ${text}`);
$("#safety-rules").addEventListener("click", () => say("what are the safety rules?"));
