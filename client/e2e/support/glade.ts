import type { Player } from "./player";

/** A run here never ends: the wisp has a lane of its own, and the shade and the exit a pen. */
export const GLADE = `name = "Glade"
goal = "Pace up and down."
map = """
# # # # # # # #
 # @ . . . . # #
# # # # # # # #
 # . . . . . X #
# # . . . . # #
 # # # # # # # #
"""

[[place]]
kind = "shade"
at = [3, 3]
`;

export const GLADE_FILE = "world/levels/glade.toml";

/** Starts a server on an editable world, and makes a room for a level written into it. */
export async function hostGlade(server, newPlayer, level = GLADE): Promise<Player> {
  await server.init({ [GLADE_FILE]: level }).start();
  const host = await newPlayer();
  await host.makeRoom(server.url, "glade");
  return host;
}
