import type { Session } from "../sync/session";
import type { Content } from "./media";

/** A session whose content can be drawn. */
export type Room = Session<Content>;
