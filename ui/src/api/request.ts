import { type Parameters, queryOf } from "../router";
import { parseKeeping } from "../text/json";

export const SIGNED_OUT = "tenet:signed-out";
export const SESSION = "/tenet/v1/session";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Options {
  query?: Parameters;
  body?: unknown;
  signal?: AbortSignal;
  authorization?: string;
  /** Members of the reply to leave as JSON text, so that their numbers stay exact. */
  verbatim?: string[];
}

async function errorOf(response: Response): Promise<ApiError> {
  // A proxy in between may answer with anything.
  const body = await response.json().catch(() => undefined);
  const message = body?.message ?? `The registry answered with status ${response.status}.`;
  return new ApiError(response.status, body?.error_code ?? response.status, message);
}

export async function request<T>(method: string, path: string, options: Options = {}): Promise<T> {
  // With this header the session cookie counts for writes, and a 401 opens no browser dialog.
  const headers = new Headers({ "X-Tenet-Intent": "ui", Accept: "application/json" });
  if (options.body) headers.set("Content-Type", "application/json");
  if (options.authorization) headers.set("Authorization", options.authorization);
  const response = await fetch(location.origin + path + queryOf(options.query ?? {}), {
    method,
    headers,
    body: JSON.stringify(options.body),
    signal: options.signal,
    cache: "no-store",
  }).catch(() => {
    throw new ApiError(0, 0, "The registry cannot be reached. Is it still running?");
  });
  // The event leads to a request for the session, whose own refusal must not lead to another.
  if (response.status === 401 && path !== SESSION) dispatchEvent(new Event(SIGNED_OUT));
  if (!response.ok) throw await errorOf(response);
  const text = (await response.text()) || "null";
  return (options.verbatim ? parseKeeping(text, options.verbatim) : JSON.parse(text)) as T;
}

/** Turns an error with one of `codes` into no value. */
export function unless<T>(codes: number[], reply: Promise<T>): Promise<T | undefined> {
  return reply.catch((error) => {
    if (error instanceof ApiError && codes.includes(error.code)) return undefined;
    throw error;
  });
}
