import { render } from "preact";

render(<h1>Runeloom</h1>, document.getElementById("app") ?? document.body);
