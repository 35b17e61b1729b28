// A schema as an outline of fields, with their types and descriptions.
import { useMemo, useState } from "preact/hooks";
import type { Field } from "../api/types";
import { Twisty } from "../components/button";
import { Search } from "../components/form";
import { Badge, Marked } from "../components/labels";
import { Table } from "../components/layout";
import { useReveal } from "../components/reveal";
import { Empty } from "../components/states";

const ROWS_OPEN_AT_FIRST = 40;
const SYMBOLS_SHOWN = 24;
const LONGEST_TEXT = 5000;

/** Laying out a very long text would hang the page. The definition has all of it. */
const shortened = (text = "") =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;

interface Line {
  field: Field;
  /** Its positions among its ancestors' fields, which name it across reloads. */
  place: string;
  depth: number;
  open: boolean;
}

/** How many levels can be open with the tree still short. */
function comfortableDepth(root: Field): number {
  let level = root.fields ?? [];
  let rows = level.length;
  for (let depth = 0; ; depth++) {
    level = level.flatMap((field) => field.fields ?? []);
    rows += level.length;
    if (level.length === 0 || rows > ROWS_OPEN_AT_FIRST) return depth;
  }
}

/** The rows in order. A search keeps the fields that match, and those that lead to them. */
function flatten(root: Field, toggled: Set<string>, query: string): Line[] {
  const openDepth = comfortableDepth(root);
  const wanted = query.trim().toLowerCase();
  const lines: Line[] = [];
  const visit = (field: Field, place: string, depth: number) => {
    const open = wanted !== "" || depth < openDepth !== toggled.has(place);
    const length = lines.push({ field, place, depth, open });
    if (open) visitAll(field, place, depth + 1);
    const matches = () =>
      `${field.name} ${field.type} ${field.doc ?? ""}`.toLowerCase().includes(wanted);
    if (wanted && lines.length === length && !matches()) lines.pop();
  };
  const visitAll = (parent: Field, place: string, depth: number) => {
    for (const [at, child] of (parent.fields ?? []).entries())
      visit(child, `${place}.${at}`, depth);
  };
  visitAll(root, "", 0);
  return lines;
}

function Details({ field, query }: { field: Field; query: string }) {
  const symbols = field.symbols ?? [];
  const notes = [
    ...Object.entries({ default: field.default, formerly: field.aliases?.join(", ") }),
    ...Object.entries(field.properties ?? {}).filter(([name]) => !name.endsWith("type doc")),
  ].filter(([, value]) => value);
  return (
    <>
      {field.doc && (
        <p class="doc">
          <Marked text={shortened(field.doc)} query={query} />
        </p>
      )}
      <div class="chips">
        {symbols.slice(0, SYMBOLS_SHOWN).map((symbol) => (
          <code key={symbol}>{symbol}</code>
        ))}
        {symbols.length > SYMBOLS_SHOWN && <span>and {symbols.length - SYMBOLS_SHOWN} more</span>}
        {notes.map(([name, value]) => (
          <span key={`${name} ${value}`} class="clipped" title={shortened(value)}>
            {name} <code>{shortened(value)}</code>
          </span>
        ))}
        {field.recursive && <span>Contains itself</span>}
        {field.truncated && <span>Its fields are in the definition</span>}
      </div>
    </>
  );
}

function Row({ line, query, onToggle }: { line: Line; query: string; onToggle(): void }) {
  const { field } = line;
  return (
    <tr style={{ "--depth": Math.min(line.depth, 8) }}>
      <td>
        <div class="branch">
          {field.fields?.length ? (
            <Twisty
              label={`Fields of ${field.name}`}
              open={line.open}
              disabled={query !== ""}
              onClick={onToggle}
            />
          ) : (
            <span class="twisty" />
          )}
          <span>
            <strong>
              {field.name?.split(/(?<=\.)/).map((part) => (
                <>
                  <Marked text={part} query={query} />
                  <wbr />
                </>
              ))}
            </strong>
            {field.number !== undefined && <span class="muted"> = {field.number}</span>}
            {field.required && (
              <abbr class="required" title="Required">
                *
              </abbr>
            )}
          </span>
        </div>
      </td>
      <td>
        <code class="type">
          <Marked text={field.type} query={query} />
        </code>
      </td>
      <td>
        <Details field={field} query={query} />
      </td>
    </tr>
  );
}

export function FieldTree({ root }: { root: Field }) {
  const [toggled, setToggled] = useState(new Set<string>());
  const [query, setQuery] = useState("");
  const lines = useMemo(() => flatten(root, toggled, query), [root, toggled, query]);
  const [shown, more] = useReveal(lines, 50, { auto: true });
  const toggle = (place: string) => {
    const next = new Set(toggled);
    if (!next.delete(place)) next.add(place);
    setToggled(next);
  };
  const hasFields = Boolean(root.fields?.length);
  return (
    <div class="fields">
      <div class="bar">
        <div class="grow">
          <Badge tone="info">{root.type}</Badge>
          <Details field={{ ...root, properties: {} }} query="" />
        </div>
        {hasFields && <Search label="Find a field" value={query} onChange={setQuery} />}
      </div>
      {lines.length === 0 ? (
        <Empty icon="search" title={hasFields ? "No field matches" : "This schema has no fields"} />
      ) : (
        <Table label="Fields" columns={["Field (* required)", "Type", "Description"]}>
          {shown.map((line) => (
            <Row key={line.place} line={line} query={query} onToggle={() => toggle(line.place)} />
          ))}
        </Table>
      )}
      {more}
    </div>
  );
}
