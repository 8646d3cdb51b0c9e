// Talks to the server. Every request carries the token in the page's address.

export const token = new URLSearchParams(location.search).get("token") ?? "";
const TIMEOUT_MS = 30000;

/** The server has said no, and would again. If another tab came first, `stored` is its mark. */
export class Refusal extends Error {
  constructor({ error, stored }) {
    super(error);
    this.stored = stored;
  }
}

export const address = (path) => `/api/${path}?token=${encodeURIComponent(token)}`;

export async function request(path, sent) {
  const options = sent ? { method: "PUT", body: JSON.stringify(sent) } : {};
  let response, reply;
  try {
    response = await fetch(address(path), { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
    reply = await response.json();
  } catch {
    throw new Error("the server does not answer. Is “margin-book course mark” still running?");
  }
  if (!response.ok) throw response.status === 422 ? new Refusal(reply) : new Error(reply.error);
  return reply;
}
