import { listMessages } from "../api/calls";
import type { Data, Message, Topic } from "../api/types";
import { Button } from "../components/button";
import { Search, Select, TextField } from "../components/form";
import { Badge, Marked, Time } from "../components/labels";
import { Card, Table } from "../components/layout";
import { Await, Empty, More, Notice } from "../components/states";
import { refresh, useLoad, usePages } from "../load";
import { here, inAddress, parameter, setParameters } from "../router";
import { count, size } from "../text/words";
import { RecordPanel } from "./record";

const PREVIEW_LENGTH = 200;

const placeOf = ({ partition = 0, offset = 0 }: Message) => `${partition}-${offset}`;

function Preview({ data, query }: { data: Data | null; query: string }) {
  if (!data) return <span class="muted">null</span>;
  if (data.error) return <Badge tone="warning">Not decoded</Badge>;
  if (!data.text) return <span class="muted">{size(data.size ?? 0)}</span>;
  return (
    <code>
      <Marked text={data.text.slice(0, PREVIEW_LENGTH)} query={query} />
    </code>
  );
}

function Controls({ topic }: { topic: Topic }) {
  const single = topic.partitions.length === 1;
  const partition = parameter("partition");
  const from = parameter("from");
  const partitions = topic.partitions.map(
    ({ partition: n = 0 }) => [`${n}`, `Partition ${n}`] as const,
  );
  return (
    <div class="toolbar">
      <Search label="Filter the records shown" {...inAddress("q")} />
      {!single && (
        <Select
          bare
          label="Partition"
          options={from === "offset" ? partitions : [["", "All partitions"], ...partitions]}
          {...inAddress("partition")}
        />
      )}
      <Select
        bare
        label="Start"
        options={[
          ["", "Newest first"],
          ["oldest", "Oldest first"],
          ["offset", "From an offset"],
        ]}
        value={from}
        onChange={(from) =>
          setParameters({
            from,
            offset: "",
            partition: partition || (from === "offset" ? "0" : ""),
          })
        }
      />
      {from === "offset" && (
        <TextField
          bare
          label="Offset"
          placeholder="Offset"
          value={parameter("offset")}
          onChange={(text) => setParameters({ offset: text.replace(/\D/g, "") })}
        />
      )}
      <Button icon="refresh" onClick={refresh}>
        Refresh
      </Button>
    </div>
  );
}

function Rows({ messages, stale }: { messages: Message[]; stale: boolean }) {
  const query = parameter("q").trim();
  const holds = (data: Data | null) => data?.text?.toLowerCase().includes(query.toLowerCase());
  const shown = messages.filter(({ key, value }) => !query || holds(key) || holds(value));
  if (messages.length === 0) {
    return (
      <Empty icon="topics" title="No records here">
        Records show here once a producer has written them. Looking at them commits no offsets.
      </Empty>
    );
  }
  if (shown.length === 0) {
    return (
      <Empty icon="search" title="No record matches">
        The filter looks at the {count(messages.length, "record")} fetched so far.
      </Empty>
    );
  }
  return (
    <Table
      label="Messages"
      stale={stale}
      columns={["Offset", "Partition|wide extra", "Time|wide extra", "Key|wide", "Value|main"]}
    >
      {shown.map((message) => (
        <tr key={placeOf(message)} class="linked">
          <td class="tight">
            <a
              class="row-link"
              href={here({ record: placeOf(message) })}
              aria-current={placeOf(message) === parameter("record")}
              aria-label={`Offset ${message.offset ?? 0} of partition ${message.partition ?? 0}`}
            >
              {message.offset ?? 0}
            </a>
          </td>
          <td class="wide extra muted">{message.partition ?? 0}</td>
          <td class="wide extra tight muted">
            <Time at={message.time} exact />
          </td>
          <td class="wide key clipped">
            <Preview data={message.key} query={query} />
          </td>
          <td class="value clipped">
            <Preview data={message.value} query={query} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

/** A link may name a record that is no longer among the newest; that one is fetched by itself. */
function Selected({ topic, among }: { topic: string; among: Message[] }) {
  const place = parameter("record");
  const record = useLoad(
    async () => {
      const [partition, offset] = place.split("-");
      const find = (messages: Message[] = []) => messages.find((one) => placeOf(one) === place);
      const found =
        find(among) ?? find((await listMessages(topic, { partition, offset, limit: 1 })).messages);
      if (!found) throw new Error("The topic no longer holds this record.");
      return found;
    },
    [topic, place],
    { keep: true },
  );
  return <RecordPanel record={record} />;
}

export function Messages({ topic }: { topic: Topic }) {
  const from = parameter("from");
  const start = {
    partition: parameter("partition"),
    from: from === "oldest" ? from : "",
    offset: from === "offset" ? parameter("offset") || "0" : "",
  };
  const pages = usePages(
    async (cursor: string | undefined, signal) => {
      const page = await listMessages(topic.name, cursor ? { cursor } : start, signal);
      return { items: [page], next: page.next };
    },
    [topic.name, start],
    { keep: true, delayMs: from === "offset" ? 300 : 0 },
  );
  const messages = pages.data?.flatMap((page) => page.messages ?? []);
  const selected = parameter("record") !== "" && messages;
  return (
    <>
      <Controls topic={topic} />
      {pages.data?.at(-1)?.incomplete && (
        <Notice tone="warning">
          Kafka was slow to answer, so some records may be missing here.
        </Notice>
      )}
      <div class={selected ? "messages with-record" : "messages"}>
        <Card flush>
          <Await on={{ ...pages, data: messages }}>
            {(all) => <Rows messages={all} stale={pages.pending} />}
          </Await>
          <More action={pages.more} />
        </Card>
        {selected && <Selected topic={topic.name} among={selected} />}
      </div>
    </>
  );
}
