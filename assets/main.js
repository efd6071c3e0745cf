// Starts the page once Dash has laid it out.
import { connect, onReply } from "./connection.js";
import { startControls } from "./controls.js";
import { element } from "./dom.js";
import { startDownloads } from "./downloads.js";
import { joinHost } from "./host.js";
import { startPointer } from "./pointer.js";
import { startSlider } from "./slider.js";
import { Stage } from "./stage.js";
import { complain } from "./status.js";
import { startTalk } from "./talk.js";
import { applyTheme } from "./theme.js";
import { startTimePlay } from "./time_play.js";
import { startUploads } from "./uploads.js";

applyTheme();

while (!("_cyreg" in (element("graph") ?? {}))) await new Promise((go) => setTimeout(go, 5));

onReply(({ shown }) => {
  document.body.classList.toggle("has-view", Boolean(shown));
  if (shown) document.title = `${shown.title} · Density Explorer`;
});
startTalk();
const stage = new Stage();
startSlider(() => stage.paint());
startTimePlay(stage);
startPointer(stage);
startControls();
const host = new URLSearchParams(location.search).get("host");
if (host) joinHost(host);
else startUploads();
startDownloads(stage);
connect().catch(complain);
