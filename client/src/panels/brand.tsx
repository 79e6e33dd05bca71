import type { JSX } from "preact";
import { home } from "../app/address";
import icon from "../app/icon.svg";

export function Brand(): JSX.Element {
  return (
    <a class="brand" href={home.href} aria-label="Runeloom lobby">
      <img src={icon} alt="" width={28} height={28} />
      <span>Runeloom</span>
    </a>
  );
}
