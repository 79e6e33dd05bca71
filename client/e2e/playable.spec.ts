import { expect, test } from "./support";

test("the built-in world's first level can be won, from an empty folder", async ({
  server,
  newPlayer,
}) => {
  await server.start();
  const player = await newPlayer();
  await player.makeRoom(server.url);
  await player.tie(await player.place("spark", 0.3, 0.4), await player.place("move", 0.7, 0.4));
  await player.button("Play").click();
  await expect(player.ending).toContainText("Won in");
  await player.button("Put this card away").click();
  await expect(player.ending).toBeHidden();
});
