import { expect, plainPicture, test } from "./support";
import { GLADE, GLADE_FILE, hostGlade } from "./support/glade";

test("a panel lists recent roots and their files, and follows each save", async ({
  server,
  newPlayer,
}, info) => {
  const host = await hostGlade(server, newPlayer);
  await host.button("Recent changes").click();
  const panel = host.page.getByRole("region", { name: "Recent changes" });
  const roots = panel.getByRole("listitem");
  await expect(roots).toHaveText([/in this room.*The server started/]);

  server.save("world/solutions/glade.toml", "[runes]\n");
  server.save(GLADE_FILE, GLADE.replace("Pace", "Walk"));
  await expect(roots.first().locator("p")).toHaveText([`changed ${GLADE_FILE}`]);
  server.save("assets/<b>moon.svg", plainPicture("#fff"));
  await expect(roots.first().locator("p")).toHaveText(["added assets/<b>moon.svg"]);
  await expect(roots.first()).toContainText(`${(await server.root()).slice(0, 12)}in this room`);

  server.remove(GLADE_FILE);
  await expect(roots.first().locator("p")).toHaveText([`removed ${GLADE_FILE}`]);
  await expect(roots.nth(1)).toContainText("in this room");
  await expect(roots).toHaveCount(4);
  await expect(panel).not.toContainText("solutions");
  await host.page.screenshot({ path: info.outputPath("roots.png"), animations: "disabled" });
});
