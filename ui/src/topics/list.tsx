import { getInfo, listTopics } from "../api/calls";
import type { TopicSchemas } from "../api/types";
import { Checkbox, Search } from "../components/form";
import { Badge, FormatLabel, Marked } from "../components/labels";
import { Card, Page, Snippet, Table } from "../components/layout";
import { Await, Empty, More } from "../components/states";
import { useLoad, usePages } from "../load";
import { href, inAddress, parameter, schemaHref, setParameters } from "../router";
import { useSession } from "../session";

function SchemaCell({ schema }: { schema: TopicSchemas["keySchema"] }) {
  if (!schema) return <span class="muted">None</span>;
  return (
    <a class="plain" href={schemaHref(schema.subject)} title={schema.subject}>
      <FormatLabel format={schema.format} /> <span class="muted">v{schema.version}</span>
    </a>
  );
}

function Topics() {
  const { administrator } = useSession();
  const q = parameter("q");
  const filters = { q: q.trim(), internal: parameter("internal") === "true" };
  const list = usePages(
    (after: string | undefined, signal) => listTopics({ ...filters, after, limit: 100 }, signal),
    [filters],
  );
  const columns = [
    "Name|main",
    "Value schema",
    "Key schema|wide",
    "Partitions|wide number",
    "Replicas|wide number",
  ];
  return (
    <>
      <div class="toolbar">
        <Search label="Search topics" {...inAddress("q")} />
        {administrator && (
          <Checkbox
            label="Show internal topics"
            value={filters.internal}
            onChange={(internal) => setParameters({ internal })}
          />
        )}
      </div>
      <Card flush>
        <Await on={list}>
          {(topics) =>
            topics.length === 0 ? (
              <Empty
                icon={q ? "search" : "topics"}
                title={q ? "No topic matches" : "No topics yet"}
              >
                Only topics that you may read are listed. To make one, run{" "}
                <code>tenet topic create NAME</code>.
              </Empty>
            ) : (
              <Table label="Topics" columns={columns} stale={list.pending}>
                {topics.map((topic) => (
                  <tr key={topic.name} class="linked">
                    <td>
                      <div class="row">
                        <a class="row-link" href={href(["topics", topic.name])}>
                          <Marked text={topic.name} query={q} />
                        </a>
                        {topic.internal && <Badge>Internal</Badge>}
                      </div>
                    </td>
                    <td class="tight">
                      <SchemaCell schema={topic.valueSchema} />
                    </td>
                    <td class="wide tight">
                      <SchemaCell schema={topic.keySchema} />
                    </td>
                    <td class="wide number muted">{topic.partitions}</td>
                    <td class="wide number muted">{topic.replicas}</td>
                  </tr>
                ))}
              </Table>
            )
          }
        </Await>
        <More action={list.more} auto />
      </Card>
    </>
  );
}

function NoKafka() {
  return (
    <Card flush>
      <Empty
        icon="topics"
        title="No Kafka cluster is attached"
        actions={<Snippet what="command" text="tenet serve --attach-kafka localhost:9092" />}
      >
        Start Tenet with a broker's address, and you can read each topic's records here, decoded
        with their schemas.
      </Empty>
    </Card>
  );
}

export function TopicListPage() {
  const info = useLoad(getInfo, []);
  return (
    <Page
      title="Topics"
      lead="The streams of records in Kafka, and the schemas that describe them."
    >
      <Await on={info}>{({ kafka }) => (kafka ? <Topics /> : <NoKafka />)}</Await>
    </Page>
  );
}
