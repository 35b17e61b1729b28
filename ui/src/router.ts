// The address bar holds what a view shows: /ui/PAGE[/NAME[/PART]]?PARAMETERS.
import { useEffect, useReducer } from "preact/hooks";

const ROOT = "/ui/";
const MOVED = "tenet:moved";

export type Parameters = Record<string, string | number | boolean | undefined>;

/** Leaves out what is absent, empty or false. */
export function queryOf(parameters: Parameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined && value !== "" && value !== false) query.set(name, String(value));
  }
  return query.size ? `?${query}` : "";
}

// A browser resolves the segments "." and "..", even when escaped, so those get a "~" in front.
const encode = (name: string) => encodeURIComponent(/^~*\.\.?$/.test(name) ? `~${name}` : name);
const decode = (segment: string) => decodeURIComponent(segment).replace(/^~(?=~*\.\.?$)/, "");

export function href(segments: string[], parameters: Parameters = {}): string {
  return ROOT + segments.map(encode).join("/") + queryOf(parameters);
}

export function schemaHref(subject: string, version?: number): string {
  return href(["schemas", subject], { version });
}

export function segments(): string[] {
  return location.pathname.slice(ROOT.length).split("/").filter(Boolean).map(decode);
}

export function parameter(name: string): string {
  return new URLSearchParams(location.search).get(name) ?? "";
}

/** The present address with some parameters changed. */
export function here(changes: Parameters): string {
  const present = Object.fromEntries(new URLSearchParams(location.search));
  return location.pathname + queryOf({ ...present, ...changes });
}

export function navigate(address: string, { replace = false } = {}) {
  const path = location.pathname;
  history[replace ? "replaceState" : "pushState"](null, "", address);
  if (location.pathname !== path) scrollTo(0, 0);
  dispatchEvent(new Event(MOVED));
}

/** For filters, which should not fill the browser's history. */
export function setParameters(changes: Parameters) {
  navigate(here(changes), { replace: true });
}

/** Ties a control to a parameter. */
export function inAddress(name: string) {
  return { value: parameter(name), onChange: (value: string) => setParameters({ [name]: value }) };
}

function followLink(event: MouseEvent) {
  const link = (event.target as Element).closest("a");
  const address = link?.getAttribute("href");
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!address?.startsWith(ROOT) || link?.target || modified || event.defaultPrevented) return;
  event.preventDefault();
  navigate(address);
}

/** Draws the calling component again whenever the address changes, and follows the UI's links. */
export function useRouter() {
  const [, redraw] = useReducer<number, unknown>((count) => count + 1, 0);
  useEffect(() => {
    addEventListener("popstate", redraw);
    addEventListener(MOVED, redraw);
    addEventListener("click", followLink);
    return () => {
      removeEventListener("popstate", redraw);
      removeEventListener(MOVED, redraw);
      removeEventListener("click", followLink);
    };
  }, []);
}
