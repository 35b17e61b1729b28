// The wizard that makes a user for an application, and shows its rules as they take shape.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { createUser, getEndpoints, previewUser } from "../api/calls";
import type { AuthType, Credentials, Endpoints, NewUser } from "../api/types";
import { Button } from "../components/button";
import { Checkbox, Choices, Form, TextField, useFields } from "../components/form";
import { Card, Page } from "../components/layout";
import { Await, Empty, Refusal } from "../components/states";
import { useAction, useLoad } from "../load";
import { href } from "../router";
import { ForAdministrators } from "./for-administrators";
import { RuleTable } from "./rule-table";
import { Secrets } from "./secrets";

const ROLES = {
  consumer: { title: "Consume", text: "Reads records, and their schemas." },
  producer: { title: "Produce", text: "Writes records, with schemas that exist." },
  both: { title: "Produce and consume", text: "Both of those." },
  administrator: { title: "Administer", text: "May do anything, and manages users." },
};
type Role = keyof typeof ROLES;

interface Scope {
  extent: "all" | "chosen" | "none";
  /** Names separated by commas or spaces. One that ends in "*" is a prefix. */
  list: string;
}

interface Answers {
  name: string;
  role: Role;
  creates: boolean;
  topics: Scope;
  groups: Scope;
  transactions: Scope;
  authType: AuthType;
  registryOnly: boolean;
}

const START: Answers = {
  name: "",
  role: "both",
  creates: false,
  topics: { extent: "chosen", list: "" },
  groups: { extent: "all", list: "" },
  transactions: { extent: "none", list: "" },
  authType: "scram-sha-512",
  registryOnly: false,
};

function namesAndPrefixes({ extent, list }: Scope, applies: boolean): [string[], string[]] {
  if (!applies || extent === "none") return [[], []];
  const entries = extent === "all" ? ["*"] : list.split(/[\s,]+/).filter(Boolean);
  const isPrefix = (entry: string) => /.\*$/.test(entry);
  return [
    entries.filter((entry) => !isPrefix(entry)),
    entries.filter(isPrefix).map((entry) => entry.slice(0, -1)),
  ];
}

function requestOf(answers: Answers): NewUser {
  const { role, authType, registryOnly } = answers;
  const consumer = role === "consumer" || role === "both";
  const producer = role === "producer" || role === "both";
  const [topics, topicPrefixes] = namesAndPrefixes(answers.topics, consumer || producer);
  const [groups, groupPrefixes] = namesAndPrefixes(answers.groups, consumer);
  const [transactionalIds, transactionalIdPrefixes] = namesAndPrefixes(
    answers.transactions,
    producer,
  );
  return {
    ...{ name: answers.name.trim(), authType, registryOnly },
    ...{ consumer, producer, administrator: role === "administrator" },
    schemaTopicCreate: producer && answers.creates,
    ...{ topics, topicPrefixes, groups, groupPrefixes, transactionalIds, transactionalIdPrefixes },
  };
}

function Step({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <li class="stack close">
      <h2>{title}</h2>
      {children}
    </li>
  );
}

function ScopeStep(props: {
  title: string;
  value: Scope;
  optional?: boolean;
  onChange(value: Scope): void;
}) {
  const { title, value, onChange } = props;
  const extents = [
    { value: "all", title: "All" },
    { value: "chosen", title: "Chosen ones" },
    { value: "none", title: "None" },
  ] as const;
  return (
    <Step title={title}>
      <Choices
        look="segments"
        label={title}
        options={extents.slice(0, props.optional ? 3 : 2)}
        value={value.extent}
        onChange={(extent) => onChange({ ...value, extent })}
      />
      {value.extent === "chosen" && (
        <TextField
          bare
          required
          label={`Names of ${title.toLowerCase()}`}
          placeholder="orders, billing.*"
          hint="Separate names with commas. End one with * to make it a prefix."
          value={value.list}
          onChange={(list) => onChange({ ...value, list })}
        />
      )}
    </Step>
  );
}

/** While the user is being made, a preview could find the name taken, so the last one stays. */
function Preview({ request, paused }: { request: NewUser; paused: boolean }) {
  const ready =
    request.name &&
    (request.administrator || request.topics.length + request.topicPrefixes.length > 0);
  const preview = useLoad(
    async (signal) => (ready ? previewUser(request, signal) : undefined),
    [request],
    { keep: true, delayMs: 250, paused },
  );
  return (
    <Card title="What it may do" flush>
      <Refusal error={preview.error} />
      {preview.data ? (
        <RuleTable rules={preview.data.rules ?? []} />
      ) : (
        <Empty icon="shield" title="No rules yet">
          Give a name and the topics, and the rules show here.
        </Empty>
      )}
    </Card>
  );
}

function Wizard({ endpoints }: { endpoints: Endpoints }) {
  const [answers, bind] = useFields(START);
  const [created, setCreated] = useState<Credentials>();
  const request = requestOf(answers);
  const create = useAction(async () => {
    setCreated(await createUser(request));
    scrollTo(0, 0);
  });
  if (created) return <Secrets credentials={created} endpoints={endpoints} />;
  const roles = Object.entries(ROLES).map(([value, words]) => ({ value: value as Role, ...words }));
  return (
    <div class="columns wizard">
      <Card>
        <Form onSubmit={create.run}>
          <ol class="numbered">
            <Step title="Name and role">
              <TextField
                bare
                required
                label="User name"
                placeholder="A name, such as billing-app"
                {...bind("name")}
              />
              <Choices label="Role" options={roles} {...bind("role")} />
              {request.producer && (
                <Checkbox
                  label="May register schemas and create topics"
                  hint="Needed by a producer that registers new versions by itself."
                  {...bind("creates")}
                />
              )}
            </Step>
            {!request.administrator && <ScopeStep title="Topics" {...bind("topics")} />}
            {request.consumer && <ScopeStep title="Consumer groups" optional {...bind("groups")} />}
            {request.producer && (
              <ScopeStep title="Transactional IDs" optional {...bind("transactions")} />
            )}
            {(endpoints.certificates || endpoints.info.kafka) && (
              <Step title="Signing in">
                {endpoints.certificates && (
                  <Choices
                    look="segments"
                    label="Signs in with"
                    options={[
                      { value: "scram-sha-512", title: "A password" },
                      { value: "tls", title: "A certificate" },
                    ]}
                    {...bind("authType")}
                  />
                )}
                {endpoints.info.kafka && (
                  <Checkbox
                    label="For the registry only, not for Kafka"
                    {...bind("registryOnly")}
                  />
                )}
              </Step>
            )}
          </ol>
          <Refusal error={create.error} />
          <div>
            <Button submit look="primary" icon="key" busy={create.busy}>
              Generate credentials
            </Button>
          </div>
        </Form>
      </Card>
      <Preview request={request} paused={create.busy} />
    </div>
  );
}

export function CredentialsPage() {
  const endpoints = useLoad(getEndpoints, []);
  return (
    <Page
      title="Generate credentials"
      trail={[["Connect", href(["connect"])]]}
      lead="A user for one application or person, with just the rules that it needs."
    >
      <ForAdministrators>
        <Await on={endpoints}>{(loaded) => <Wizard endpoints={loaded} />}</Await>
      </ForAdministrators>
    </Page>
  );
}
