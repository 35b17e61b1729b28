import { getChanges, getSubject, getVersion } from "../api/calls";
import type { FullVersion, Subject, Version } from "../api/types";
import { Select } from "../components/form";
import { Await, Empty, Refusal } from "../components/states";
import { useLoad } from "../load";
import { here, navigate, parameter } from "../router";
import { ChangeList } from "./changes";
import { TextDiff } from "./text-diff";
import { versionLabel } from "./versions";

function Difference({ subject, from, to }: { subject: string; from: number; to: FullVersion }) {
  const summary = useLoad(() => getChanges(subject, from, to.version), [subject, from, to.version]);
  const earlier = useLoad(
    (signal) => getVersion({ subject, version: from }, signal),
    [subject, from],
  );
  return (
    <Await on={earlier}>
      {({ schema }) => (
        <>
          <Refusal error={summary.error} />
          <ChangeList changes={summary.data?.changes ?? []} />
          <TextDiff before={schema} after={to.schema} format={to.format} />
        </>
      )}
    </Await>
  );
}

function Sides({ versions, selected }: { versions: Version[]; selected: FullVersion }) {
  const others = versions.filter(({ version }) => version !== selected.version);
  const usual = others.find(({ version }) => version < selected.version) ?? others.at(-1);
  if (!usual) {
    return (
      <Empty icon="audit" title="Nothing to compare yet">
        Once this schema has a second version, their differences show here.
      </Empty>
    );
  }
  const from = Number(parameter("from")) || usual.version;
  const options = versions.map(
    (version) =>
      [
        String(version.version),
        versionLabel(version) + (version.deleted ? " (removed)" : ""),
      ] as const,
  );
  // The address may name a version that has not been listed.
  if (!versions.some(({ version }) => version === from)) options.push([String(from), `v${from}`]);
  return (
    <>
      <div class="sides">
        <Select
          label="From"
          options={options}
          value={String(from)}
          onChange={(from) => navigate(here({ from }))}
        />
        <Select
          label="To"
          options={options}
          value={String(selected.version)}
          onChange={(version) => navigate(here({ version, from }))}
        />
      </div>
      <Difference subject={selected.subject} from={from} to={selected} />
    </>
  );
}

/** For a version at or beyond the end of those listed so far, this fetches the ones before it. */
function WithEarlier({ versions, selected }: { versions: Version[]; selected: FullVersion }) {
  const { subject, version: before } = selected;
  const earlier = useLoad(() => getSubject(subject, { before, limit: 100 }), [subject, before]);
  const later = versions.filter(({ version }) => version > before);
  return (
    <Await on={earlier}>
      {(page) => <Sides versions={[...later, selected, ...page.versions]} selected={selected} />}
    </Await>
  );
}

export function Compare({ subject, selected }: { subject: Subject; selected: FullVersion }) {
  const { versions, next } = subject;
  const listed = !next || versions.some(({ version }) => version < selected.version);
  const View = listed ? Sides : WithEarlier;
  return <View versions={versions} selected={selected} />;
}
