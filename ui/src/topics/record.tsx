// One record in full, beside the list.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Data, Message } from "../api/types";
import { Button, CopyButton } from "../components/button";
import { Code } from "../components/code";
import { Choices } from "../components/form";
import { Time } from "../components/labels";
import { Facts } from "../components/layout";
import { Await, Notice } from "../components/states";
import type { Loaded } from "../load";
import { parameter, schemaHref, setParameters } from "../router";
import { FORMATS } from "../schema/formats";
import { fromBase64, hexBytes, hexDump } from "../text/bytes";
import { indentJson, isJson } from "../text/json";
import { size } from "../text/words";

function Origin({ data: { schema, encoding, size: bytes = 0 } }: { data: Data }) {
  return (
    <small class="summary">
      <span>
        {encoding === "text" || encoding === "binary" ? encoding : FORMATS[encoding].name}
      </span>
      {schema?.subject && (
        <a href={schemaHref(schema.subject, schema.version)}>
          {schema.subject} v{schema.version}
        </a>
      )}
      {schema?.id !== undefined && <span>ID {schema.id}</span>}
      <span>{size(bytes)}</span>
    </small>
  );
}

/** `truncated` is also set when only the raw bytes are cut, and the text is whole. */
function isCut(data: Data | null): boolean {
  if (!data?.truncated) return false;
  if (data.text === undefined) return true;
  if (data.encoding !== "text") return !isJson(data.text);
  return new TextEncoder().encode(data.text).length < (data.size ?? 0);
}

function Part({ title, data }: { title: string; data: Data }) {
  const [choice, setChoice] = useState("decoded");
  const decoded = choice === "decoded" ? data.text : undefined;
  const json = decoded !== undefined && (data.encoding !== "text" || isJson(decoded));
  const text = json ? indentJson(decoded, 48) : (decoded ?? hexDump(fromBase64(data.bytes ?? "")));
  return (
    <section class="stack close" aria-label={title}>
      <div class="row">
        <h3 class="grow">{title}</h3>
        {data.text !== undefined && (
          <Choices
            look="segments"
            label={`Form of the ${title.toLowerCase()}`}
            value={choice}
            onChange={setChoice}
            options={[
              { value: "decoded", title: "Decoded" },
              { value: "raw", title: "Raw bytes" },
            ]}
          />
        )}
        <CopyButton text={text} what={title.toLowerCase()} />
      </div>
      {data.error && (
        <Notice tone="warning" title="Not decoded">
          {data.error}
        </Notice>
      )}
      <Code plain label={title} text={text} language={json ? "json" : "text"} />
      {(decoded === undefined ? data.truncated : isCut(data)) && (
        <small>Only the start is shown.</small>
      )}
      <Origin data={data} />
    </section>
  );
}

function headerText(data: Data | null): string {
  if (!data) return "null";
  return data.text ?? hexBytes(fromBase64(data.bytes ?? ""));
}

function Contents({ message }: { message: Message }) {
  const { headers = [] } = message;
  return (
    <div class="stack padded">
      <Facts
        inline
        of={[
          ["Partition", message.partition ?? 0],
          ["Offset", message.offset ?? 0],
          ["Time", <Time key="time" at={message.time} exact />],
          ["Key", !message.key && "null"],
          ["Headers", headers.length === 0 && "none"],
        ]}
      />
      {message.value ? (
        <Part title="Value" data={message.value} />
      ) : (
        <Notice tone="info" title="The value is null">
          In a compacted topic, such a tombstone deletes its key.
        </Notice>
      )}
      {message.key && <Part title="Key" data={message.key} />}
      {headers.length > 0 && (
        <section class="stack close" aria-label="Headers">
          <h3>Headers</h3>
          <dl class="facts">
            {headers.map(({ name, value }) => (
              <div>
                <dt>{name}</dt>
                <dd>
                  <code>{headerText(value)}</code>
                  {isCut(value) && (
                    <small> Only the start of {size(value?.size ?? 0)} is shown.</small>
                  )}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      )}
    </div>
  );
}

export function RecordPanel({ record }: { record: Loaded<Message> }) {
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => panel.current?.focus(), [parameter("record")]);
  const close = () => {
    document.querySelector<HTMLElement>(".row-link[aria-current=true]")?.focus();
    setParameters({ record: "" });
  };
  return (
    <section
      class="card record"
      aria-label="Record"
      ref={panel}
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && close()}
    >
      <header>
        <h2 class="grow">Record</h2>
        <Button look="quiet" small icon="close" label="Close the record" onClick={close} />
      </header>
      <Await on={record}>{(message) => <Contents message={message} />}</Await>
    </section>
  );
}
