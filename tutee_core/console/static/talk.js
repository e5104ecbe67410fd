// Push-to-talk. Hold the button while speaking, or press it once to begin and again to end.

import { $ } from "./dom.js";
import { post } from "./link.js";
import { complain, draft, hint } from "./speaking.js";

const RATE = 16000;
const LONGEST = 29;
const HELD = 500;
const PATIENCE = 600000; // The first recording may have to wait for a download.
const talk = $("#talk");
let recording = null;
let pressedAt = 0;
let warmed = false;

async function begin() {
  if (!navigator.mediaDevices) return complain("a browser allows the microphone only on localhost or over HTTPS");
  const mine = (recording = {});
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    const release = () => stream.getTracks().forEach((track) => track.stop());
    if (recording !== mine) return release();
    const limit = setTimeout(() => end(`I stopped listening after ${LONGEST} seconds, so say it in fewer words`), LONGEST * 1000);
    mine.recorder = new MediaRecorder(stream);
    mine.recorder.ondataavailable = ({ data }) => {
      clearTimeout(limit);
      release();
      if (!mine.dropped) send(data);
    };
    mine.recorder.start();
  } catch (error) {
    recording = null;
    return complain(error.name === "NotFoundError" ? "I can find no microphone" : "the browser did not let me use the microphone");
  }
  talk.setAttribute("aria-pressed", "true");
  hint("Listening…");
  // An empty recording has the model loaded while the user speaks.
  if (!warmed) post("/listen", "", PATIENCE).catch(() => (warmed = false));
  warmed = true;
}

/** Given a reason, the recording is dropped: half a command could be a different command. */
function end(reason = "") {
  if (!recording) return;
  recording.dropped = reason;
  recording.recorder?.stop();
  recording = null;
  talk.setAttribute("aria-pressed", "false");
  if (reason) complain(reason);
}

async function send(blob) {
  let stopped = false;
  const onStop = () => (stopped = true);
  addEventListener("stopping", onStop);
  hint("Making out your words…");
  try {
    const decoder = new OfflineAudioContext(1, 1, RATE);
    const sound = await decoder.decodeAudioData(await blob.arrayBuffer()).catch(() => null);
    if (stopped) return hint();
    const samples = Int16Array.from(sound?.getChannelData(0) ?? [], (level) => 32767 * Math.max(-1, Math.min(level, 1)));
    const { text, sent } = await post("/listen", samples, PATIENCE);
    if (sent) return hint();
    if (!text) return complain("I heard no words. Hold the button while you speak");
    draft(text);
    hint("I have not acted on this yet. Send it if you still mean it.");
  } catch (error) {
    complain(error.message);
  } finally {
    removeEventListener("stopping", onStop);
  }
}

const toggle = () => (recording ? end() : begin());
talk.addEventListener("pointerdown", (event) => {
  talk.setPointerCapture(event.pointerId);
  pressedAt = event.timeStamp;
  toggle();
});
talk.addEventListener("pointerup", (event) => event.timeStamp - pressedAt > HELD && end());
talk.addEventListener("pointercancel", () => end("the recording was cut off, so say it again"));
talk.addEventListener("click", (event) => event.detail || toggle());
talk.addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("stopping", () => end("the stop ended the recording"));
