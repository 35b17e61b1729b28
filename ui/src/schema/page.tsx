// A schema's page. Its body is also a topic's Schema tab, so its state is all in the query.
import { useState } from "preact/hooks";
import { getSubject, getVersion } from "../api/calls";
import type { Subject, Version } from "../api/types";
import { Button } from "../components/button";
import { loadEditor } from "../components/code";
import { Badge, FormatLabel, StateBadge, Time } from "../components/labels";
import { Page } from "../components/layout";
import { Await, More, Notice } from "../components/states";
import { useLoad, usePages } from "../load";
import { here, href, parameter } from "../router";
import { capitalize, count } from "../text/words";
import { Manage } from "./manage";
import { VersionCard } from "./version-card";
import { allRemoved, latestOf, versionLabel } from "./versions";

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
      badges={subject && <StateBadge of={{ state: subject.state, deleted: allRemoved(subject) }} />}
      lead={subject && <SubjectSummary subject={subject} />}
      actions={subject && <SubjectActions subject={subject} />}
    >
      <SubjectBody loaded={loaded} />
    </Page>
  );
}
