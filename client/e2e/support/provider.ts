import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

export const SECRET = "a secret & only the server knows it";

/** Its own development pages fetch a font from the internet. */
const LOGIN = `<!doctype html><link rel="icon" href="data:,"><form method="post">
  <label>E-mail <input name="email"></label><button>Let me in</button></form>`;

/** A real OpenID Connect provider on loopback. It is down until `open` is called. */
export class Gate {
  private answer = (_request, response) => response.writeHead(503).end();
  private readonly server = createServer((request, response) => this.answer(request, response));

  get issuer() {
    return `http://127.0.0.1:${this.server.address().port}`;
  }

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return this;
  }

  /** It takes an e-mail address as the subject, as some providers do. */
  open(redirect: string) {
    const provider = new Provider(this.issuer, {
      clients: [{ client_id: "loom", client_secret: SECRET, redirect_uris: [redirect] }],
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      cookies: { keys: ["test"] },
      findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    });
    const usual = provider.callback();
    this.answer = async (request, response) => {
      // This cuts the pop-up off from the page that opened it, as many providers do.
      response.setHeader("cross-origin-opener-policy", "same-origin");
      if (!request.url.startsWith("/interaction/")) return usual(request, response);
      if (request.method === "GET")
        return response.setHeader("content-type", "text/html").end(LOGIN);
      const accountId = new URLSearchParams((await request.toArray()).join("")).get("email");
      const grant = new provider.Grant({ accountId, clientId: "loom" });
      grant.addOIDCScope("openid");
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    };
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }
}
