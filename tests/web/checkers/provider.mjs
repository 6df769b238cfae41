// A real OpenID Connect provider on loopback, with a sign-in page on which a test says who it is.
// Usage: node provider.mjs REDIRECT_URI CLIENT_SECRET id-token|userinfo. The last is where the address is given.
// It prints its issuer once it is listening.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [redirectUri, clientSecret, addressIn] = process.argv.slice(2);
const PAGE = `<!doctype html><title>The school's provider</title><form method="post">
<label>Account <input name="subject"></label><label>Address <input name="email"></label>
<label>Verified <input type="checkbox" name="verified" checked></label>
<button name="do" value="allow">Allow</button><button name="do" value="refuse">Refuse</button></form>`;

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
const accounts = new Map();
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const provider = new Provider(issuer, {
  clients: [{ client_id: "misstep", client_secret: clientSecret, redirect_uris: [redirectUri] }],
  claims: { email: ["email", "email_verified"] },
  conformIdTokenClaims: addressIn === "userinfo",
  cookies: { keys: [randomUUID()] },
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  pkce: { required: () => true },
  // The built-in pages load a font from another host.
  features: { devInteractions: { enabled: false } },
  renderError: (context, reply) => void (context.body = JSON.stringify(reply)),
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts.get(sub) }) }),
  ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
});

async function interact(request, response) {
  if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(PAGE);
  const form = new URLSearchParams(await text(request));
  if (form.get("do") === "refuse") return provider.interactionFinished(request, response, { error: "access_denied" });
  const accountId = form.get("subject");
  accounts.set(accountId, { email: form.get("email"), email_verified: form.has("verified") });
  const grant = new provider.Grant({ accountId, clientId: "misstep" });
  grant.addOIDCScope("openid email");
  return provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const answer = provider.callback();
server.on("request", (request, response) => (request.url.startsWith("/interaction/") ? interact : answer)(request, response));
console.log(issuer);
