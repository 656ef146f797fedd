import { everywhere } from "./harness.js";
import access from "./access.js";
import engine from "./engine.js";
import findings from "./findings.js";
import keeping from "./keeping.js";
import mending from "./mending.js";
import views from "./views.js";
import play from "./play.js";

/** Only the engine differs between the combinations. To be quick, they share out the other tests. */
const SHARES = { "chromium served": [play, access, views], "chromium static": [findings], "firefox served": [keeping, mending], "firefox static": [] };

everywhere((place) => {
  const share = process.env.WHOLE === undefined ? SHARES[`${place.browserName} ${place.hostName}`] : Object.values(SHARES).flat();
  [engine, ...share].forEach((tests) => tests(place));
});
