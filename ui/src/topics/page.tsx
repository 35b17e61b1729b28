import { getTopic } from "../api/calls";
import type { Topic } from "../api/types";
import { Button } from "../components/button";
import { Choices } from "../components/form";
import { Card, chosenTab, Page, Table, Tabs } from "../components/layout";
import { useReveal } from "../components/reveal";
import { Await, Empty } from "../components/states";
import { useLoad } from "../load";
import { href, navigate, parameter, schemaHref } from "../router";
import { SubjectActions, SubjectBody, SubjectSummary, useSubject } from "../schema/page";
import { count } from "../text/words";
import { Messages } from "./messages";

const TABS = [
  ["messages", "Messages"],
  ["schema", "Schema"],
  ["partitions", "Partitions"],
] as const;

function TopicSubject({ name }: { name: string }) {
  const loaded = useSubject(name);
  return (
    <>
      <div class="row">
        <div class="grow">
          <h2 class="large">
            <a class="plain" href={schemaHref(name)}>
              {name}
            </a>
          </h2>
          {loaded.data && <SubjectSummary subject={loaded.data} />}
        </div>
        {loaded.data && <SubjectActions subject={loaded.data} />}
      </div>
      <SubjectBody loaded={loaded} />
    </>
  );
}

function Schemas({ topic }: { topic: Topic }) {
  const side = parameter("side") === "key" ? "key" : "value";
  const schema = topic[`${side}Schema`];
  const subject = `${topic.name}-${side}`;
  return (
    <>
      <Choices
        look="segments"
        label="Part of the record"
        value={side}
        onChange={(side) => navigate(href(["topics", topic.name, "schema"], { side }))}
        options={[
          { value: "value", title: "Value" },
          { value: "key", title: "Key" },
        ]}
      />
      {schema ? (
        <TopicSubject key={schema.subject} name={schema.subject} />
      ) : (
        <Card flush>
          <Empty
            icon="schemas"
            title={`No ${side} schema`}
            actions={
              <Button icon="plus" href={href(["add"], { subject })}>
                Add a {side} schema
              </Button>
            }
          >
            Serializers would look for one named <code>{subject}</code>.
          </Empty>
        </Card>
      )}
    </>
  );
}

function Partitions({ topic }: { topic: Topic }) {
  const [shown, more] = useReveal(topic.partitions, 100, { auto: true });
  return (
    <Card flush>
      <Table
        label="Partitions"
        columns={["Partition|main", "First offset|number", "Next offset|number"]}
      >
        {shown.map(({ partition = 0, start = 0, end = 0 }) => (
          <tr key={partition} class="linked">
            <td>
              <a class="row-link" href={href(["topics", topic.name], { partition })}>
                Partition {partition}
              </a>
            </td>
            <td class="number">{start.toLocaleString("en")}</td>
            <td class="number">{end.toLocaleString("en")}</td>
          </tr>
        ))}
      </Table>
      {more}
    </Card>
  );
}

function Summary({ topic }: { topic: Topic }) {
  // Compaction and transaction markers take offsets that hold no record.
  const offsets = topic.partitions.reduce((sum, { start = 0, end = 0 }) => sum + end - start, 0);
  return (
    <span class="summary">
      <span>{offsets ? `Up to ${count(offsets, "record")}` : "No records"}</span>
      <span>{count(topic.partitions.length, "partition")}</span>
      <span>{count(topic.replicas, "replica")}</span>
    </span>
  );
}

export function TopicPage({ name, tab: part }: { name: string; tab?: string }) {
  const loaded = useLoad(() => getTopic(name), [name]);
  const tab = chosenTab(TABS, part);
  const View = { messages: Messages, schema: Schemas, partitions: Partitions }[tab];
  return (
    <Page
      title={name}
      trail={[["Topics", href(["topics"])]]}
      lead={loaded.data && <Summary topic={loaded.data} />}
    >
      <Tabs
        label="Views of this topic"
        tabs={TABS}
        current={tab}
        hrefOf={(tab) => href(["topics", name, tab])}
      />
      <Await on={loaded}>{(topic) => <View topic={topic} />}</Await>
    </Page>
  );
}
