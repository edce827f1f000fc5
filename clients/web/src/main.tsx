import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/displays.css";
import "./frame/frame.css";

import { render } from "preact";
import { App } from "./app";
import { keepSignInCopy } from "./shell/sign-in-copy";
import { guardAgainstDoubleTaps } from "./ui/double-tap";

guardAgainstDoubleTaps();
void keepSignInCopy().then(() => {
  render(<App />, document.getElementById("page") as HTMLElement);
});
