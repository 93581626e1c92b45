import { render } from "preact";

import "./ui/tokens.css";
import "./ui/ui.css";
import { App } from "./shell/App";
import { start_session } from "./shell/session";

render(<App />, document.body.appendChild(document.createElement("div")));
void start_session();
