import { expect, type Page } from "@playwright/test";

const IN_A_ROOM = /\/(play|watch)#/;

/** Someone at a browser. They act by mouse and keys, and see the canvases through the probe. */
export class Player {
  /** Console errors and uncaught exceptions. A test fails unless this ends empty. */
  errors: string[] = [];
  /** The hash of each object that was fetched, in order. */
  fetched: string[] = [];
  packs = 0;
  /** Those opened in a room. The lobby has its own, for the sandbox that it shows. */
  sockets = 0;
  loads = 0;

  constructor(readonly page: Page) {
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("pageerror", (error) => this.errors.push(String(error.stack)));
    page.on("websocket", () => IN_A_ROOM.test(page.url()) && this.sockets++);
    page.on("load", () => this.loads++);
    page.on("request", (request) => {
      const object = /content\/objects\/(\w{2})\/(\w{62})$/.exec(request.url());
      if (request.url().includes("/content/packs/")) this.packs++;
      if (object) this.fetched.push(object[1] + object[2]);
    });
  }

  /** Chromium itself logs each request that fails. A test that causes some says which. */
  excuse(expected: RegExp) {
    this.errors = this.errors.filter((error) => !expected.test(error));
  }

  scene = () => this.page.evaluate(() => window.runeloom?.scene());
  run = () => this.page.evaluate(() => window.runeloom.run());
  runes = () => this.page.evaluate(() => window.runeloom.runes());
  threads = () => this.page.evaluate(() => window.runeloom.threads());
  cell = (at) => this.page.evaluate((cell) => window.runeloom.cell(cell), at);
  rune = async (id) => (await this.runes()).find((rune) => rune.id === id);
  step = async () => (await this.scene()).step;
  actors = async (kind) => (await this.scene()).actors.filter((actor) => actor.kind === kind);
  button = (name) => this.page.getByRole("button", { name, exact: true });

  get connection() {
    return this.page.getByRole("status", { name: "Connection" });
  }

  get problems() {
    return this.page.getByRole("region", { name: "Problems" });
  }

  get selection() {
    return this.page.getByRole("region", { name: "Selection" });
  }

  get settings() {
    return this.page.getByRole("group", { name: /^Settings of / });
  }

  get ending() {
    return this.page.getByRole("alert", { name: "Ending" });
  }

  /** The design, in a form that is the same in every browser. */
  async design() {
    const runes = (await this.runes()).map(({ id, kind, at, settings }) => [
      id,
      { kind, at, settings },
    ]);
    const threads = (await this.threads()).map((t) => `${t.from}.${t.output} ${t.to}.${t.input}`);
    return { runes: Object.fromEntries(runes), threads: threads.sort() };
  }

  /** With no level, by the lobby's button. With one, by the API, since the lobby is slow to draw. */
  async makeRoom(lobby: string, level?: string) {
    if (level) return this.join(lobby + (await this.orderRoom(lobby, level)));
    await this.page.goto(lobby);
    await this.button("Make a room").click();
    await this.arrive();
  }

  private async orderRoom(lobby: string, level: string) {
    // A link to no room is the lightest page that gives the browser its key.
    await this.page.goto(`${lobby}watch`);
    return this.page.evaluate(async (level) => {
      const key = JSON.parse(localStorage["runeloom.key"]);
      const { worlds } = await (await fetch("api/lobby")).json();
      const made = await fetch("api/rooms", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ world: worlds[0].id, level, key }),
      });
      const { room, token, error } = await made.json();
      if (error) throw new Error(error);
      return `play#${room}.${token}`;
    }, level);
  }

  async join(link: string) {
    await this.page.goto(link);
    await this.arrive();
  }

  /** Another tab of the same browser. */
  async newTab() {
    return new Player(await this.page.context().newPage());
  }

  /** Does something that loads a room's page, and waits for the room. */
  async leadsOn(act: () => Promise<unknown>) {
    await Promise.all([this.page.waitForEvent("load"), act()]);
    await this.arrive();
  }

  async links() {
    await this.button("Invite").click();
    const play = await this.page.getByLabel("Link for friends").inputValue();
    const watch = await this.page.getByLabel("Link for spectators").inputValue();
    await this.button("Invite").click();
    return { play, watch };
  }

  async drag(from, to, button = "left") {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(to.x, to.y, { steps: 3 });
    await this.page.mouse.up({ button });
  }

  /** A point of a canvas, given as shares of its width and height. */
  async spot(view: "Loom" | "Map", across: number, down: number) {
    const box = await this.page.getByRole("application", { name: view }).boundingBox();
    return { x: box.x + box.width * across, y: box.y + box.height * down };
  }

  /** Drags a rune from the palette. Returns its id. */
  async place(kind: string, across: number, down: number) {
    const known = new Set((await this.runes()).map(({ id }) => id));
    const entry = this.page.locator(`[data-rune="${kind}"]`);
    await entry.scrollIntoViewIfNeeded();
    const box = await entry.boundingBox();
    const from = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    await this.drag(from, await this.spot("Loom", across, down));
    const placed = (await this.runes()).find((rune) => rune.kind === kind && !known.has(rune.id));
    expect(placed, `a new ${kind} shows at once`).toBeDefined();
    return placed.id;
  }

  async select(id: string) {
    await expect.poll(() => this.rune(id)).toBeDefined();
    const { page } = await this.rune(id);
    await this.page.mouse.click(page.x, page.y);
  }

  async tie(from: string, to: string, input = "in") {
    for (const id of [from, to]) await expect.poll(() => this.rune(id)).toBeDefined();
    const target = (await this.rune(to)).inputs[input];
    // A little short of the port, which snapping makes up for.
    await this.drag((await this.rune(from)).outputs.out, { x: target.x - 12, y: target.y - 3 });
    expect(await this.threads()).toContainEqual(expect.objectContaining({ from, to, input }));
  }

  /** Changes a setting of the selected rune. */
  async set(setting: string, value: string | number) {
    const field = await this.setting(setting);
    if (typeof value === "number") await field.fill(String(value));
    else if ((await field.getAttribute("role")) === "radiogroup") {
      await field.getByRole("radio", { name: value, exact: true }).check();
    } else await field.selectOption(value);
    await this.page.keyboard.press(typeof value === "number" ? "Enter" : "Escape");
    await expect(this.settings).toBeHidden();
  }

  /** Opens the selected rune's settings, and gives the field of one. */
  async setting(name: string) {
    if (await this.settings.isHidden()) await this.button("Change its settings").click();
    return this.settings.getByLabel(name, { exact: true });
  }

  /** The red, green and blue that a view's canvases show at a point of the page. */
  pixel(view: "Loom" | "Map", at) {
    return this.page.getByRole("application", { name: view }).evaluate((host, { x, y }) => {
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      for (const layer of host.querySelectorAll("canvas:not([hidden])")) {
        const { left, top } = layer.getBoundingClientRect();
        const [column, row] = [x - left, y - top].map((css) => Math.round(css * devicePixelRatio));
        pen.drawImage(layer, column, row, 1, 1, 0, 0, 1, 1);
      }
      return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    }, at);
  }

  async cellColour(at) {
    return this.pixel("Map", (await this.cell(at)).page);
  }

  private async arrive() {
    await this.page.waitForURL(IN_A_ROOM);
    await expect.poll(this.scene).toBeDefined();
  }
}
