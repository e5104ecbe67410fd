// What is always in view: how the robot is, the stop button, and whether that can reach it.

import { $, write } from "./dom.js";
import { post, state, update, watch } from "./link.js";

const BY_HAND = "Use the robot's own emergency stop.";
const WAITS = {
  command: "Ready",
  choice: "Which one?",
  detail: "Waiting for your answer",
  confirmation: "Waiting for a yes or a no",
  steps: "Learning",
};
const WARNING_LASTS = 20000;
let stopping = false;
let expiry;

/** It is tried even when the link seems lost. */
async function stop() {
  dispatchEvent(new Event("stopping"));
  if (stopping) return;
  stopping = true;
  $("#stop").animate({ scale: [0.94, 1] }, 180);
  try {
    const { heard } = await post("/stop", "", 3000);
    update({ warning: heard ? "" : `The stop was sent, but the part that moves the robot is not answering. ${BY_HAND}` });
  } catch {
    update({ warning: `The stop did not reach the robot. ${BY_HAND}` });
  }
  stopping = false;
  clearTimeout(expiry);
  expiry = setTimeout(() => update({ warning: "" }), WARNING_LASTS);
}

function status() {
  const { link, turn, chat, health } = state;
  if (link !== "up") return link === "lost" ? ["bad", "Not connected"] : ["busy", "Connecting…"];
  if (!turn.wants) return ["busy", "Starting…"];
  if (health.some((part) => part.level === "error")) return ["bad", "Something is wrong: see Health"];
  if (!turn.busy) return [turn.wants === "command" ? "good" : "asking", WAITS[turn.wants] ?? "Ready"];
  return ["busy", chat.some((entry) => entry.note === "started") ? "Moving…" : "Thinking…"];
}

watch(["link", "turn", "chat", "health"], () => {
  const [mood, text] = status();
  $("#status").className = mood;
  write($("#status"), text);
});

watch(["link", "refusal", "warning"], () => {
  const lost = state.link === "lost";
  const why = state.refusal || "The connection is lost, and I am trying to get it back.";
  document.body.classList.toggle("lost", lost);
  write($("#alarm"), state.warning || (lost ? `${why} This Stop button may not reach the robot. ${BY_HAND}` : ""));
});

// A finger that slides off the button would make no click.
$("#stop").addEventListener("pointerdown", stop);
$("#stop").addEventListener("click", (event) => event.detail || stop());
addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop(), true);
