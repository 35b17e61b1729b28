import { getChanges, getVersion } from "../api/calls";
import type { Version } from "../api/types";
import { Select } from "../components/form";
import { Await, Empty, Notice, Refusal } from "../components/states";
import { useLoad } from "../load";
import { here, navigate, parameter } from "../router";
import { ChangeList, TextDiff } from "./changes";
import { readable, versionLabel } from "./formats";

// Half of the page is narrower than a definition's usual lines.
const SIDE_WIDTH = 52;

function Difference({ subject, from, to }: { subject: string; from: number; to: Version }) {
  const inputs = [subject, from, to.version];
  const summary = useLoad(() => getChanges(subject, from, to.version), inputs);
  const texts = useLoad(async () => {
    const both = await Promise.all([getVersion({ subject, version: from }), getVersion(to)]);
    return both.map((version) => readable(version, SIDE_WIDTH));
  }, inputs);
  return (
    <Await on={texts}>
      {([before = "", after = ""]) => (
        <>
          <Refusal error={summary.error} />
          <ChangeList changes={summary.data?.changes ?? []} />
          {before === after ? (
            <div class="padded">
              <Notice tone="info">The two definitions have the same text.</Notice>
            </div>
          ) : (
            <TextDiff before={before} after={after} format={to.format} />
          )}
        </>
      )}
    </Await>
  );
}

export function Compare({ versions, selected }: { versions: Version[]; selected: Version }) {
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
