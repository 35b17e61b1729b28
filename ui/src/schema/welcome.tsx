// What an empty registry shows in place of the list.
import { Button } from "../components/button";
import { Card, Page, Snippet } from "../components/layout";
import { Empty, Refusal } from "../components/states";
import { toast } from "../components/toast";
import { refresh, useAction } from "../load";
import { href } from "../router";
import { useSession } from "../session";
import { addSamples } from "./samples";

const STEPS = [
  [
    "Describe a record",
    "A schema lists the fields of your records, in Avro, Protobuf or JSON Schema.",
  ],
  [
    "Connect your applications",
    "Each record carries its schema's ID, so any consumer can decode it.",
  ],
  [
    "Change it safely",
    "Tenet refuses a version that would break a reader, and shows how to fix it.",
  ],
];

export function Welcome() {
  const url = location.origin.replace("://", useSession().signIn ? "://USER:PASSWORD@" : "://");
  const samples = useAction(async () => {
    await addSamples();
    toast("Added the sample schemas");
    refresh();
  });
  return (
    <Page title="Schemas">
      <Card flush>
        <Empty
          icon="schemas"
          title="No schemas yet"
          actions={
            <>
              <Button look="primary" icon="plus" href={href(["add"])}>
                Add schema
              </Button>
              <Button busy={samples.busy} onClick={samples.run}>
                Load sample schemas
              </Button>
            </>
          }
        >
          A schema is the contract between the applications that write a topic and those that read
          it. Add your own, or try the samples.
        </Empty>
        <Refusal error={samples.error} />
        <ol class="steps">
          {STEPS.map(([title, text]) => (
            <li key={title}>
              <strong>{title}</strong>
              <p class="muted">{text}</p>
            </li>
          ))}
        </ol>
      </Card>
      <Card title="Or start from a terminal">
        <Snippet what="command" text={`tenet schema add --url ${url} --file order.avsc`} />
        <p class="muted">
          Producers can register their schemas by themselves:{" "}
          <a href={href(["connect"])}>connect an application</a>. You can also{" "}
          <a href={href(["schemas"], { state: "removed" })}>look for removed schemas</a>.
        </p>
      </Card>
    </Page>
  );
}
