import { expect, plainPicture, test } from "./support";
import { hostGlade } from "./support/glade";

/** The largest map, with 500 shades. The wisp is walled in at the top left. */
function wilderness() {
  const rows = Array.from({ length: 256 }, () => Array(256).fill("."));
  for (const row of rows.slice(0, 8)) row.fill("#", 0, 8);
  rows[3][3] = "@";
  rows[255][255] = "X";
  const places = Array.from({ length: 500 }, (_, index) => {
    const at = [12 + (index % 25) * 9, 12 + Math.floor(index / 25) * 11];
    return `[[place]]\nkind = "shade"\nat = [${at}]\n`;
  });
  const map = rows.map((row) => row.join("")).join("\n");
  return `name = "Glade"\nmap = """\n${map}\n"""\n${places.join("")}`;
}

test("a huge map pans and zooms, draws only what is in view, and nothing at rest", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer, wilderness());
  server.save("assets/tiles/wall.svg", plainPicture("#c020a0", 112));
  const { page } = host;
  await host.button("Take one step").click();
  await expect.poll(host.step).toBe(1);
  expect(await host.actors("shade")).toHaveLength(500);

  const fitted = await host.cell([6, 6]);
  await page.mouse.move(fitted.page.x, fitted.page.y);
  for (let notch = 0; notch < 12; notch++) await page.mouse.wheel(0, -200);
  await expect
    .poll(async () => (await host.cell([7, 6])).page.x - (await host.cell([6, 6])).page.x)
    .toBeGreaterThan(40);
  await host.drag((await host.cell([6, 6])).page, await host.spot("Map", 0.5, 0.5));
  await expect.poll(() => host.cellColour([6, 6])).toEqual([0xc0, 0x20, 0xa0]);

  await page.evaluate(() => {
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...args) {
      window.pictures++;
      drawImage.apply(this, args);
    };
  });
  const picturesDrawn = (wheel) =>
    page.getByRole("application", { name: "Map" }).evaluate(async (map, deltaY) => {
      window.pictures = 0;
      if (deltaY) map.dispatchEvent(new WheelEvent("wheel", { deltaY }));
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
      return window.pictures;
    }, wheel);
  await expect.poll(() => picturesDrawn(0)).toBe(0);
  const forOneZoom = await picturesDrawn(1);
  expect(forOneZoom).toBeGreaterThan(50);
  expect(forOneZoom).toBeLessThan(500);

  await page.keyboard.press("f");
  expect((await host.cell([6, 6])).page).toEqual(fitted.page);
});

test("canvases are sharp on a dense screen, and follow the divider", async ({
  server,
  newPlayer,
}) => {
  await server.start();
  const player = await newPlayer({ deviceScaleFactor: 2 });
  await player.makeRoom(server.url);
  const canvas = player.page.getByRole("application", { name: "Map" }).locator("canvas").first();
  const before = await canvas.boundingBox();
  await player.drag({ x: before.x - 1, y: 400 }, { x: before.x - 201, y: 400 });
  await expect
    .poll(async () => Math.round((await canvas.boundingBox()).width - before.width))
    .toBeGreaterThan(195);
  await expect.poll(() => canvas.evaluate(({ width, clientWidth }) => width / clientWidth)).toBe(2);
});
