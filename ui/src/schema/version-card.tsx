// One version of a schema, and its tabs.
import { getFields } from "../api/calls";
import type { FullVersion, Subject, Version } from "../api/types";
import { StateBadge, Time } from "../components/labels";
import { Card, Copyable, chosenTab, Facts, Tabs } from "../components/layout";
import { Await, Notice } from "../components/states";
import { VersionSettings } from "../connect/settings";
import { useLoad } from "../load";
import { AuditTrail } from "../pages/audit";
import { here, parameter } from "../router";
import { Compare } from "./compare";
import { LevelForm } from "./compatibility";
import { Definition } from "./definition";
import { FieldTree } from "./fields";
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
      {version.message ?? (whole && subject.message)}
    </Notice>
  );
}

export function VersionCard({ subject, version }: { subject: Subject; version: FullVersion }) {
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
