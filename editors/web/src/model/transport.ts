// Requests to `bhv edit`. In VS Code, the extension passes them on.
import { setState } from "./store";

declare const acquireVsCodeApi: (() => { postMessage(message: unknown): void }) | undefined;

/** The server has understood the request, and says no. */
export class Refusal extends Error {}

const host = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;
const waiting = new Map<number, (body: string | undefined) => void>();
let lastId = 0;

if (host) {
  addEventListener("message", ({ data }: MessageEvent<{ id: number; body?: string }>) => {
    waiting.get(data.id)?.(data.body);
    waiting.delete(data.id);
  });
}

async function post(body: string): Promise<string | undefined> {
  if (host) {
    host.postMessage({ id: ++lastId, body });
    return new Promise((resolve) => waiting.set(lastId, resolve));
  }
  const headers = { "X-Token": new URLSearchParams(location.search).get("token") ?? "" };
  return fetch("/api", { method: "POST", headers, body }).then(
    (response) => (response.ok ? response.text() : undefined),
    () => undefined,
  );
}

export async function request<Answer>(operation: string, fields: object = {}): Promise<Answer> {
  const body = await post(JSON.stringify({ operation, ...fields }));
  if (body === undefined) {
    setState({ isConnected: false });
    throw new Error("bhv edit does not answer");
  }
  const answer = JSON.parse(body) as Answer & { error?: string };
  if (answer.error !== undefined) throw new Refusal(answer.error);
  return answer;
}

/** Runs jobs one after another, so that each sees the result of the one before. */
export function makeQueue(): <Result>(job: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => undefined);
    return result;
  };
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
