// A schema's page. Its body is also a topic's Schema tab, so its state is all in the query.
import { useState } from "preact/hooks";
import { getFields, getSubject, getVersion } from "../api/calls";
import type { FullVersion, Subject, Version } from "../api/types";
import { Button } from "../components/button";
import { loadEditor } from "../components/code";
import { Badge, FormatLabel, StateBadge, Time } from "../components/labels";
import { Card, Copyable, chosenTab, Facts, Page, Tabs } from "../components/layout";
import { Await, More, Notice } from "../components/states";
import { useLoad, usePages } from "../load";
import { AuditTrail } from "../pages/audit";
import { VersionSettings } from "../pages/connect";
import { here, href, parameter } from "../router";
import { capitalize, count } from "../text/words";
import { Compare } from "./compare";
import { LevelForm } from "./compatibility";
import { Definition } from "./definition";
import { FieldTree } from "./fields";
import { versionLabel } from "./formats";
import { Manage } from "./manage";
import { References } from "./references";

const TABS = [
  ["definition", "Definition"],
  ["fields", "Fields"],
  ["compare", "Compare"],
  ["references", "References"],
  ["connect", "Connect"],
  ["compatibility", "Compatibility"],
  ["history", "History"],
] as const;

export const latestOf = (subject: Subject) => subject.versions.find(({ deleted }) => !deleted);

function VersionList({ versions, selected }: { versions: Version[]; selected: number }) {
  const [all, setAll] = useState(false);
  const latest = versions.find(({ deleted }) => !deleted);
  const shown = versions.filter((one) => all || !one.deleted || one.version === selected);
  return (
    <>
      <ol>
        {shown.map((version) => (
          <li key={version.version}>
            <a
              href={here({ version: version.version, from: "" })}
              aria-current={version.version === selected}
            >
              <span class="row">
                <strong>{versionLabel(version)}</strong>
                {version === latest && <Badge tone="info">Latest</Badge>}
                <StateBadge of={version} />
              </span>
              <small class="clipped">
                <Time at={version.time} />
                {version.author && ` · ${version.author}`}
              </small>
            </a>
          </li>
        ))}
      </ol>
      {shown.length < versions.length && (
        <Button look="quiet" small onClick={() => setAll(true)}>
          Show {versions.length - shown.length} removed
        </Button>
      )}
    </>
  );
}

function Fields({ version }: { version: Version }) {
  const fields = useLoad(() => getFields(version), [version.subject, version.version]);
  return <Await on={fields}>{({ tree }) => <FieldTree root={tree} />}</Await>;
}

function StateNotice({ subject, version }: { subject: Subject; version: Version }) {
  if (version.deleted) {
    return (
      <Notice tone="info" title="This version was removed">
        Records written with it can still be read by its ID.
      </Notice>
    );
  }
  if (version.state === "active") return null;
  const whole = subject.state === version.state;
  return (
    <Notice
      tone={version.state === "disabled" ? "bad" : "warning"}
      title={`This ${whole ? "schema" : "version"} is ${version.state}`}
    >
      {version.message ?? subject.message}
    </Notice>
  );
}

function VersionCard({ subject, version }: { subject: Subject; version: FullVersion }) {
  const tab = chosenTab(TABS, parameter("tab"));
  return (
    <Card flush>
      <div class="stack padded">
        <div class="row top">
          <div class="grow">
            <div class="row">
              <h2 class="large">{version.name ?? `Version ${version.version}`}</h2>
              <StateBadge of={version} always />
            </div>
            {version.comment && <p class="muted">{version.comment}</p>}
          </div>
          <Manage subject={subject} version={version} />
        </div>
        <Facts
          inline
          of={[
            ["Version", version.version],
            ["Schema ID", version.id],
            ["Added", <Time key="time" at={version.time} exact />],
            ["By", version.author],
            ["GUID", <Copyable key="guid" text={version.guid} what="GUID" />],
          ]}
        />
        <StateNotice subject={subject} version={version} />
      </div>
      <Tabs
        label="Views of this schema"
        tabs={TABS}
        current={tab}
        hrefOf={(tab) => here({ tab })}
      />
      {tab === "definition" && <Definition version={version} />}
      {tab === "fields" && <Fields version={version} />}
      {tab === "compare" && <Compare subject={subject} selected={version} />}
      {tab === "references" && <References version={version} />}
      {tab === "connect" && <VersionSettings version={version} />}
      {tab === "compatibility" && (
        <div class="padded">
          <LevelForm
            key={subject.compatibility}
            subject={subject.subject}
            level={subject.compatibility}
            own={subject.ownCompatibility}
            editable={subject.permissions.includes("configure")}
          />
        </div>
      )}
      {tab === "history" && <AuditTrail subject={subject.subject} ofOneSchema />}
    </Card>
  );
}

/** The subject, with as many of its versions as have been asked for. */
export function useSubject(name: string) {
  // Fetched beside the schema, and not after it.
  useLoad(loadEditor, []);
  const pages = usePages(
    async (before: number | undefined) => {
      const page = await getSubject(name, { before, limit: 100 });
      return { items: [page], next: page.next };
    },
    [name],
    {},
  );
  const [first] = pages.data ?? [];
  const versions = pages.data?.flatMap((page) => page.versions) ?? [];
  return { ...pages, data: first && { ...first, versions, next: pages.data?.at(-1)?.next } };
}

export function SubjectBody({ loaded }: { loaded: ReturnType<typeof useSubject> }) {
  return (
    <Await on={loaded}>{(subject) => <Versions subject={subject} more={loaded.more} />}</Await>
  );
}

function Versions({
  subject,
  more,
}: {
  subject: Subject;
  more: ReturnType<typeof useSubject>["more"];
}) {
  const usual = latestOf(subject) ?? subject.versions[0];
  const key = {
    subject: subject.subject,
    version: Number(parameter("version")) || (usual?.version ?? 1),
  };
  const selected = useLoad((signal) => getVersion(key, signal), [key], { keep: true });
  return (
    <>
      {subject.mode !== "READWRITE" && (
        <Notice tone="info" title={`This schema is in the mode ${subject.mode}`}>
          New versions cannot be added here until the mode is READWRITE.
        </Notice>
      )}
      <div class="with-versions">
        <nav class="versions" aria-label="Versions">
          <span class="eyebrow">Versions</span>
          <VersionList versions={subject.versions} selected={key.version} />
          <More action={more} />
        </nav>
        <div aria-busy={selected.pending}>
          <Await on={selected}>
            {(version) => <VersionCard subject={subject} version={version} />}
          </Await>
        </div>
      </div>
    </>
  );
}

export function SubjectActions({ subject }: { subject: Subject }) {
  return (
    <>
      <Manage subject={subject} />
      {subject.permissions.includes("alter") && (
        <Button look="primary" icon="plus" href={href(["schemas", subject.subject, "add"])}>
          Add new version
        </Button>
      )}
    </>
  );
}

export function SubjectSummary({ subject }: { subject: Subject }) {
  const live = subject.versions.filter(({ deleted }) => !deleted);
  const newest = live[0] ?? subject.versions[0];
  return (
    <span class="summary">
      {newest && <FormatLabel format={newest.format} />}
      {!subject.next && <span>{count(live.length, "version")}</span>}
      <a href={here({ tab: "compatibility" })}>
        {capitalize(subject.compatibility.toLowerCase().replace("_", " ").replace("none", "no"))}{" "}
        compatibility
      </a>
    </span>
  );
}

export function SchemaPage({ subject: name }: { subject: string }) {
  const loaded = useSubject(name);
  const subject = loaded.data;
  return (
    <Page
      title={name}
      trail={[["Schemas", href(["schemas"])]]}
      badges={
        subject && (
          <StateBadge of={{ state: subject.state, deleted: !latestOf(subject) && !subject.next }} />
        )
      }
      lead={subject && <SubjectSummary subject={subject} />}
      actions={subject && <SubjectActions subject={subject} />}
    >
      <SubjectBody loaded={loaded} />
    </Page>
  );
}
