import { useMemo, useState } from "preact/hooks";
import { getVersion, listContexts, listSubjects } from "../api/calls";
import type { SubjectRow } from "../api/types";
import { Button, Twisty } from "../components/button";
import { Search, Select } from "../components/form";
import { FormatLabel, Marked, StateBadge, Time } from "../components/labels";
import { Card, Page, Table } from "../components/layout";
import { Await, Empty, More } from "../components/states";
import { useLoad, usePages } from "../load";
import { href, inAddress, parameter, schemaHref } from "../router";
import { Definition } from "./definition";
import { FORMAT_OPTIONS } from "./formats";
import { versionLabel } from "./versions";
import { Welcome } from "./welcome";

const STATES = [
  ["", "Any state"],
  ["active", "Active"],
  ["deprecated", "Deprecated"],
  ["disabled", "Disabled"],
  ["removed", "With removed"],
] as const;

const MATCHES = { field: "Field", type: "Type", doc: "Described as" };

function Latest({ row }: { row: SubjectRow }) {
  const version = useLoad(() => getVersion(row), [row.subject, row.version]);
  return <Await on={version}>{(full) => <Definition version={full} />}</Await>;
}

function Row({ row, query }: { row: SubjectRow; query: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <tr class="linked">
        <td class="tool">
          <Twisty
            label={`Definition of ${row.subject}`}
            open={open}
            onClick={() => setOpen(!open)}
          />
        </td>
        <td>
          <div class="row">
            <a class="row-link" href={schemaHref(row.subject)}>
              <Marked text={row.subject} query={query} />
            </a>
            <StateBadge of={row} />
          </div>
          {row.match && row.match.in !== "name" && (
            <small>
              {MATCHES[row.match.in]} <Marked text={row.match.text} query={query} />
            </small>
          )}
        </td>
        <td class="wide">
          <FormatLabel format={row.format} />
        </td>
        <td class="tight">{versionLabel({ name: row.versionName, version: row.version })}</td>
        <td class="wide number muted">{row.versions.toLocaleString("en")}</td>
        <td class="wide number muted">{row.id}</td>
        <td class="wide number muted">
          <Time at={row.updated} />
        </td>
      </tr>
      {open && (
        <tr class="expansion">
          <td colSpan={7}>
            <Latest row={row} />
          </td>
        </tr>
      )}
    </>
  );
}

function Filters() {
  const contexts = useLoad(listContexts, []).data ?? [];
  return (
    <div class="toolbar">
      <Search label="Search by name, field or description" {...inAddress("q")} />
      <Select
        bare
        label="Format"
        options={[["", "Any format"], ...FORMAT_OPTIONS]}
        {...inAddress("format")}
      />
      {(contexts.length > 1 || parameter("context")) && (
        <Select
          bare
          label="Context"
          options={[
            ["", "Any context"],
            ...contexts.map((name) => [name, name === "." ? "Default context" : name] as const),
          ]}
          {...inAddress("context")}
        />
      )}
      <Select bare label="State" options={STATES} {...inAddress("state")} />
    </div>
  );
}

function Results({ rows, query, stale }: { rows: SubjectRow[]; query: string; stale: boolean }) {
  // Typing redraws the page, and the rows need not follow until their answer comes.
  const body = useMemo(
    () => rows.map((row) => <Row key={row.subject} row={row} query={query} />),
    [rows],
  );
  if (rows.length === 0) {
    return (
      <Empty
        icon="search"
        title="No schema matches"
        actions={<Button href={href(["schemas"])}>Clear the search</Button>}
      >
        The search looks at each schema's name, and at the fields and descriptions of its latest
        version.
      </Empty>
    );
  }
  return (
    <Table
      label="Schemas"
      stale={stale}
      columns={[
        "Definition|tool",
        "Name|main",
        "Format|wide roomy",
        "Latest",
        "Versions|wide number",
        "ID|wide number",
        "Updated|wide number roomy",
      ]}
    >
      {body}
    </Table>
  );
}

export function SchemaListPage() {
  const deleted = parameter("state") === "removed";
  const filters = {
    q: parameter("q").trim(),
    format: parameter("format"),
    context: parameter("context"),
    state: deleted ? "" : parameter("state"),
    deleted,
  };
  const list = usePages(
    // `prepare` has the registry index fields now, so that the first search is quick too.
    (after: string | undefined, signal) =>
      listSubjects({ ...filters, after, limit: 50, prepare: true }, signal),
    [filters],
  );
  const unfiltered = !Object.values(filters).some(Boolean);
  if (unfiltered && !list.pending && list.data?.length === 0) return <Welcome />;
  return (
    <Page
      title="Schemas"
      lead="Each schema describes one kind of record, and keeps every version of it."
      actions={
        <Button look="primary" icon="plus" href={href(["add"])}>
          Add schema
        </Button>
      }
    >
      <Filters />
      <Card flush>
        <Await on={list}>
          {(rows) => <Results rows={rows} query={filters.q} stale={list.pending} />}
        </Await>
        <More action={list.more} auto />
      </Card>
    </Page>
  );
}
