// Small pieces of text that look the same wherever they appear.
import type { ComponentChildren } from "preact";
import type { Format, State } from "../api/types";
import { FORMATS } from "../schema/formats";
import { exactTime, timeAgo } from "../text/words";

export type Tone = "neutral" | "info" | "good" | "warning" | "bad";

export function Badge({
  tone = "neutral",
  children,
}: {
  tone?: Tone;
  children: ComponentChildren;
}) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function FormatLabel({ format }: { format: Format }) {
  return <span class={`format ${format.toLowerCase()}`}>{FORMATS[format].name}</span>;
}

/** Nothing for what is active, unless `always`. */
export function StateBadge(props: { of: { state?: State; deleted?: boolean }; always?: boolean }) {
  if (props.of.deleted) return <Badge>Removed</Badge>;
  if (props.of.state === "disabled") return <Badge tone="bad">Disabled</Badge>;
  if (props.of.state === "deprecated") return <Badge tone="warning">Deprecated</Badge>;
  return props.always ? <Badge tone="good">Active</Badge> : null;
}

export function Time({ at, exact }: { at?: number; exact?: boolean }) {
  const date = new Date(at ?? Number.NaN);
  // A producer may put any number in a record's timestamp.
  if (!at || at < 0 || Number.isNaN(date.getTime())) return <span class="muted">unknown</span>;
  return (
    <time dateTime={date.toISOString()} title={date.toISOString()}>
      {exact ? exactTime(at) : timeAgo(at)}
    </time>
  );
}

/** `text` with the first occurrence of a word of `query` marked. */
export function Marked({ text, query }: { text: string; query: string }) {
  const escaped = query
    .trim()
    .replace(/[^\w\s]/g, "\\$&")
    .replace(/\s+/g, "|");
  const found = escaped ? new RegExp(escaped, "i").exec(text) : null;
  if (!found) return <>{text}</>;
  return (
    <>
      {text.slice(0, found.index)}
      <mark>{found[0]}</mark>
      {text.slice(found.index + found[0].length)}
    </>
  );
}

/** The registry puts names between backquotes. */
export function Sentence({ text }: { text: string }) {
  return (
    <>
      {text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? <code key={part}>{part}</code> : part))}
    </>
  );
}
