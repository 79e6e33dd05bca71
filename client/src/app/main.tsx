import "./styles/base.css";
import "./styles/lobby.css";
import "./styles/room.css";
import "./styles/loom.css";
import "./styles/map.css";
import "./styles/sandbox.css";
import "./styles/verdict.css";
import "./styles/roots.css";
import "./styles/overlays.css";
import "./styles/history.css";
import { type JSX, render } from "preact";
import { Farewell } from "../panels/farewell";
import { LobbyPage } from "../panels/lobby/lobby-page";
import { RoomPage } from "../panels/room-page";
import { isAt, roomInAddress } from "./address";
import { bindKeys } from "./keys";
import { installProbe } from "./probe";
import { Table } from "./table";

function page(): JSX.Element {
  if (!isAt("play") && !isAt("watch")) return <LobbyPage />;
  // A link to another room differs in its fragment alone, which by itself loads nothing.
  addEventListener("hashchange", () => location.reload());
  const address = roomInAddress();
  if (!address) return <Farewell reason="This link is cut short. Ask for the whole of it." />;
  const table = new Table(address.room, address.token);
  bindKeys(table);
  installProbe(table);
  return <RoomPage table={table} />;
}

render(page(), document.getElementById("app") ?? document.body);
