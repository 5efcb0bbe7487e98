// Puts the page together.

import { h } from "./dom.js";
import { evaluatePanel } from "./evaluate/panel.js";
import { graphPanel } from "./graph/panel.js";
import { breakpointsMenu } from "./intercept/breakpoints.js";
import { heldCard } from "./intercept/held.js";
import { methodsPanel } from "./methods/panel.js";
import { profilePanel } from "./profile/panel.js";
import { rulesPanel } from "./rules/panel.js";
import { topBar } from "./shell/bar.js";
import { startFeed } from "./shell/feed.js";
import { problemsBanner } from "./shell/problems.js";
import { tabColumn } from "./shell/tabs.js";
import { showSource, sourcePanel } from "./source/panel.js";
import { timeline } from "./timeline/panel.js";
import { liveView } from "./view/panel.js";
import { whyPanel } from "./why/panel.js";

const problems = problemsBanner(showSource);

document.body.append(
  topBar(breakpointsMenu()),
  h("main", { id: "stage" }, problems, liveView(heldCard()), timeline()),
  tabColumn({
    why: whyPanel(),
    rules: rulesPanel(),
    graph: graphPanel(),
    methods: methodsPanel(),
    source: sourcePanel(),
    evaluate: evaluatePanel(),
    profile: profilePanel(),
  }),
);
startFeed();
