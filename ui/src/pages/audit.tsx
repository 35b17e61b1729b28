import { listAudit } from "../api/calls";
import type { AuditEntry } from "../api/types";
import { Search, Select } from "../components/form";
import { Badge, Time, type Tone } from "../components/labels";
import { Card, Page, Table } from "../components/layout";
import { Await, Empty, More } from "../components/states";
import { usePages } from "../load";
import { href, inAddress, parameter } from "../router";
import { capitalize } from "../text/words";

const ACTIONS: Record<string, [string, Tone]> = {
  register: ["Added", "good"],
  "force-register": ["Forced in", "warning"],
  import: ["Imported", "good"],
  annotate: ["Edited", "neutral"],
  state: ["State", "warning"],
  delete: ["Removed", "bad"],
  purge: ["Removed permanently", "bad"],
  restore: ["Restored", "good"],
  config: ["Settings", "info"],
  mode: ["Mode", "info"],
};

const PERIODS = [
  ["", "Any time"],
  ["1", "Last hour"],
  ["24", "Last day"],
  ["168", "Last week"],
  ["720", "Last 30 days"],
] as const;

/** A config is recorded as JSON, and most hold only a level. */
function describeConfig(json?: string) {
  return json?.replace(/^\{"compatibilityLevel":"(\w+)"\}$/, "compatibility $1");
}

function Entry({ entry, ofOneSchema }: { entry: AuditEntry; ofOneSchema?: boolean }) {
  const [action, tone] = ACTIONS[entry.action] ?? [capitalize(entry.action), "neutral"];
  const [before, after] = [entry.old, entry.new].map((value) =>
    entry.action === "config" ? describeConfig(value) : value,
  );
  return (
    <tr>
      <td class="tight muted">
        <Time at={entry.time} exact />
      </td>
      <td class="tight" title={entry.address}>
        {entry.principal}
      </td>
      <td class="tight">
        <Badge tone={tone}>{action}</Badge>
      </td>
      <td>
        <span class="summary">
          {entry.subject && !ofOneSchema && (
            <a href={href(["audit"], { subject: entry.subject })} title="Show only this schema">
              {entry.subject}
            </a>
          )}
          {entry.version && <span>version {entry.version}</span>}
          {entry.id && <span>ID {entry.id}</span>}
          {entry.target && <span>{entry.target}</span>}
          {(before || after) && (
            <span>
              {before}
              {before && " → "}
              <span class="outcome">{after ?? "none"}</span>
            </span>
          )}
        </span>
        <small>{entry.message}</small>
      </td>
    </tr>
  );
}

export function AuditTrail(props: { subject: string; hours?: number; ofOneSchema?: boolean }) {
  const { subject, hours, ofOneSchema } = props;
  const list = usePages(
    (before: number | undefined, signal) => {
      const since = hours ? Date.now() - hours * 3_600_000 : undefined;
      return listAudit({ subject, since, before, limit: 100 }, signal);
    },
    [subject, hours],
  );
  return (
    <div class="stacked-rows">
      <Await on={list}>
        {(entries) =>
          entries.length === 0 ? (
            <Empty icon="audit" title="No changes to show">
              {subject && !ofOneSchema
                ? "Give a schema's whole name. Removed schemas keep their entries."
                : "Each accepted change is recorded here, with who made it and when."}
            </Empty>
          ) : (
            <Table
              label="Audit trail"
              columns={["Time", "User", "Change", "Details|main"]}
              stale={list.pending}
            >
              {entries.map((entry) => (
                <Entry key={entry.sequence} entry={entry} ofOneSchema={ofOneSchema} />
              ))}
            </Table>
          )
        }
      </Await>
      <More action={list.more} auto />
    </div>
  );
}

export function AuditPage() {
  const [subject, hours] = [parameter("subject"), parameter("hours")];
  return (
    <Page
      title="Audit trail"
      lead="Every accepted change that you may see, newest first. Entries cannot be edited."
    >
      <div class="toolbar">
        <Search label="A schema's name" {...inAddress("subject")} />
        <Select<string> bare label="Period" options={PERIODS} {...inAddress("hours")} />
      </div>
      <Card flush>
        <AuditTrail subject={subject} hours={Number(hours)} />
      </Card>
    </Page>
  );
}
