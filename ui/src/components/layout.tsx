import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { CopyButton } from "./button";
import { Icon } from "./icon";

interface PageProps {
  title: string;
  /** The pages above this one, as text and address. */
  trail?: [string, string][];
  badges?: ComponentChildren;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Tenet`;
  }, [title]);
}

export function Page({ title, trail, badges, lead, actions, children }: PageProps) {
  useTitle(title);
  return (
    <div class="page">
      <header class="page-head">
        {trail && (
          <nav class="trail" aria-label="Breadcrumb">
            {trail.map(([text, address]) => (
              <span key={address}>
                <a href={address}>{text}</a>
                <Icon name="right" />
              </span>
            ))}
          </nav>
        )}
        <div class="grow">
          <div class="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {lead && <p class="lead">{lead}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title?: string;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  /** For a table or code, which reach the edges. */
  flush?: boolean;
  children: ComponentChildren;
}

export function Card({ title, lead, actions, flush, children }: CardProps) {
  return (
    <section class="card">
      {title && (
        <header>
          <div class="grow">
            <h2>{title}</h2>
            {lead && <p class="muted">{lead}</p>}
          </div>
          {actions}
        </header>
      )}
      {flush ? children : <div class="stack padded">{children}</div>}
    </section>
  );
}

interface TabsProps<Key> {
  label: string;
  tabs: readonly (readonly [Key, string])[];
  current: Key;
  hrefOf(key: Key): string;
  children?: ComponentChildren;
}

/** Tabs are links, as each has an address. */
export function Tabs<Key>({ label, tabs, current, hrefOf, children }: TabsProps<Key>) {
  return (
    <div class="tabs">
      <nav aria-label={label}>
        {tabs.map(([key, text]) => (
          <a key={text} href={hrefOf(key)} aria-current={key === current ? "true" : undefined}>
            {text}
          </a>
        ))}
      </nav>
      {children}
    </div>
  );
}

/** The tab that `key` names, or else the first. */
export function chosenTab<Key extends string>(
  tabs: readonly [readonly [Key, string], ...(readonly [Key, string])[]],
  key: string | undefined,
): Key {
  return (tabs.find(([known]) => known === key) ?? tabs[0])[0];
}

interface TableProps {
  label: string;
  /** Each heading, and after a "|" the classes of its column. */
  columns: string[];
  stale?: boolean;
  children: ComponentChildren;
}

export function Table({ label, columns, stale, children }: TableProps) {
  return (
    <table aria-label={label} aria-busy={stale}>
      <thead>
        <tr>
          {columns.map((column) => {
            const [heading, classes] = column.split("|");
            return (
              <th key={column} scope="col" class={classes}>
                <span class={classes?.includes("tool") ? "unseen" : undefined}>{heading}</span>
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** Names and values. Entries with no value are left out. */
export function Facts({ of, inline }: { of: [string, ComponentChildren][]; inline?: boolean }) {
  return (
    <dl class={inline ? "facts inline" : "facts"}>
      {of
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Copyable({ text, what }: { text: string; what: string }) {
  return (
    <span class="copyable">
      <code>{text}</code>
      <CopyButton text={text} what={what} />
    </span>
  );
}

/** A few lines to read or copy. Long text belongs in `Code`. */
export function Snippet({ text, what }: { text: string; what: string }) {
  return (
    <div class="snippet">
      <pre>{text}</pre>
      <CopyButton text={text} what={what} />
    </div>
  );
}
