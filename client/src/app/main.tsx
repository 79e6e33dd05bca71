import "./styles/base.css";
import "./styles/lobby.css";
import "./styles/room.css";
import "./styles/palette.css";
import "./styles/loom.css";
import "./styles/problems.css";
import "./styles/map.css";
import "./styles/debug.css";
import "./styles/diagram.css";
import "./styles/sandbox.css";
import "./styles/verdict.css";
import "./styles/roots.css";
import "./styles/overlays.css";
import "./styles/prompts.css";
import "./styles/keys.css";
import "./styles/history.css";
import "./styles/share.css";
import "./styles/toolbox.css";
import "./styles/people.css";
import "./styles/campaign.css";
import "./styles/tutorial.css";
import "./styles/account.css";
import "./styles/gallery.css";
import "./styles/boards.css";
import "./styles/maker.css";
import "./styles/narrow.css";
import { type JSX, render } from "preact";
import { SignInPage } from "../panels/account/sign-in-page";
import { Farewell } from "../panels/farewell";
import { GalleryPage } from "../panels/gallery/gallery-page";
import { LobbyPage } from "../panels/lobby/lobby-page";
import { RoomPage } from "../panels/room-page";
import { OpeningPage } from "../panels/share/opening-page";
import { followAccount } from "./account";
import { isAt, roomInAddress } from "./address";
import { bindClipboard } from "./clipboard";
import { bindKeys } from "./keys";
import { installProbe } from "./probe";
import { Table } from "./table";

function page(): JSX.Element {
  if (isAt("sign-in")) return <SignInPage />;
  if (!isAt("watch") && !isAt("design")) followAccount();
  if (isAt("gallery")) return <GalleryPage />;
  if (!isAt("play") && !isAt("watch") && !isAt("design")) return <LobbyPage />;
  // A link to another room differs in its fragment alone, which by itself loads nothing.
  addEventListener("hashchange", () => location.reload());
  if (isAt("design")) return <OpeningPage />;
  const address = roomInAddress();
  if (!address) return <Farewell reason="This link is cut short. Ask for the whole of it." />;
  const table = new Table(address.room, address.token);
  bindKeys(table);
  bindClipboard(table);
  installProbe(table);
  return <RoomPage table={table} />;
}

render(page(), document.getElementById("app") ?? document.body);
