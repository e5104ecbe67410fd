import "./header.js";
import "./chat.js";
import "./talk.js";
import "./stage.js";
import "./progress.js";
import "./tasks.js";
import "./rules.js";
import "./health.js";
import { $, tabs } from "./dom.js";
import { connect } from "./link.js";

tabs($("#side [role=tablist]"));
if (matchMedia("(pointer: fine)").matches) $("#line").focus();
connect();
