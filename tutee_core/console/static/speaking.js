// What every panel uses to say something to the robot.

import { $, sentence, write } from "./dom.js";
import { post, state } from "./link.js";

let sending = false;

/** A line under the conversation. No text clears it. */
export function hint(text = "", isProblem = false) {
  write($("#hint"), text);
  $("#hint").classList.toggle("problem", isProblem);
}

export const complain = (reason) => hint(sentence(reason).replace(/\.?$/, "."), true);

/** One at a time, since a browser has few connections and a stop needs one. Returns success. */
export async function request(path, body, onRefusal = complain) {
  if (sending) {
    hint("Your last line is still on its way. The Stop button does not wait for it.");
    return false;
  }
  sending = true;
  try {
    await post(path, JSON.stringify(body));
    hint();
    return true;
  } catch (error) {
    onRefusal(error.message);
    return false;
  } finally {
    sending = false;
  }
}

export const say = (text) => request("/say", { text });

/** It is refused if another question has taken the place of the one on show. */
export const answer = (text) => request("/say", { text, answers: state.turn.id });

/** Puts words in the box, for the user to finish. */
export function draft(text) {
  const line = $("#line");
  line.value = text;
  line.dispatchEvent(new Event("input"));
  line.focus();
}

/** A form with one box, which is emptied once its line has been taken. */
export function sayOnSubmit(form, wording = (text) => text) {
  const box = form.querySelector("input");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = box.value;
    if (!text.trim() || !(await say(wording(text.trim())))) return;
    if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
    box.dispatchEvent(new Event("input"));
  });
}

/** The ids of the things that the open question is about, in the order of their numbers. */
export const options = () => (state.turn.wants === "choice" && !state.turn.busy ? state.choices : []);

/** A click on a thing answers "which one?", and otherwise names it in the box. */
export function point({ thing, name }) {
  const number = options().indexOf(thing) + 1;
  if (number) answer(`number ${number}`);
  else draft(`${$("#line").value.trimEnd()} ${name === "you" ? "me" : `the ${name}`} `.trimStart());
}
