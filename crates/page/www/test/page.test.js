import { everywhere } from "./harness.js";
import access from "./access.js";
import engine from "./engine.js";
import findings from "./findings.js";
import keeping from "./keeping.js";
import play from "./play.js";

everywhere((place) => [findings, keeping, play, engine, access].forEach((tests) => tests(place)));
