import { clamp, type Vec } from "../model/vec";

type Roll = Pick<
  WheelEvent,
  "deltaX" | "deltaY" | "deltaMode" | "ctrlKey" | "metaKey" | "shiftKey" | "timeStamp"
> & { readonly wheelDeltaY?: number };

/** Events this close together come from one stroke of one device. */
const STROKE_MS = 300;
const LINE = 30;

/** No browser names the device. A mouse goes by notches, and a touchpad starts gently. */
function isNotch({ deltaMode, deltaX, deltaY, wheelDeltaY }: Roll): boolean {
  if (deltaMode !== 0) return true;
  return deltaX === 0 && (Math.abs(deltaY) >= 50 || (!!wheelDeltaY && wheelDeltaY % 120 === 0));
}

/** Tells what a wheel event asks for. With `scrolls`, two fingers on a touchpad pan. */
export function wheelReader(scrolls: boolean): (roll: Roll) => { zoom: number } | { pan: Vec } {
  let stroke = { isMouse: true, heard: -Infinity };
  return (roll) => {
    const isMouse = roll.timeStamp - stroke.heard < STROKE_MS ? stroke.isMouse : isNotch(roll);
    stroke = { isMouse, heard: roll.timeStamp };
    const unit = roll.deltaMode === 0 ? 1 : LINE;
    const [x, y] = [roll.deltaX * unit, roll.deltaY * unit];
    // A touchpad's pinch comes as a wheel with Control held, in much smaller amounts.
    const pinches = roll.ctrlKey || roll.metaKey;
    if (!pinches && roll.shiftKey) return { pan: { x: -(x || y), y: 0 } };
    if (!pinches && scrolls && !isMouse) return { pan: { x: -x, y: -y } };
    return { zoom: Math.exp(-clamp(y * (pinches ? 0.01 : 0.0018), -0.3, 0.3)) };
  };
}
