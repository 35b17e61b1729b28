import { useState } from "preact/hooks";
import { getEndpoints, getUser, listUsers, removeUser, rotateUser } from "../api/calls";
import type { Credentials, KafkaOutcome, User } from "../api/types";
import { Button } from "../components/button";
import { Dialog } from "../components/dialog";
import { Search } from "../components/form";
import { Badge, Marked, Time } from "../components/labels";
import { Card, Page, Table } from "../components/layout";
import { useReveal } from "../components/reveal";
import { Await, Empty } from "../components/states";
import { toast } from "../components/toast";
import { useLoad } from "../load";
import { href, inAddress, navigate, parameter } from "../router";
import { BrokerNote } from "./broker-note";
import { ForAdministrators } from "./for-administrators";
import { RuleEditor } from "./rules";
import { Secrets } from "./secrets";

const secretOf = (user: User) => (user.authType === "tls" ? "certificate" : "password");
const reachOf = (user: User) => (user.onBroker ? "Registry and Kafka" : "Registry only");

function UserTable({ users, query }: { users: User[]; query: string }) {
  const matching = users.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
  const [shown, more] = useReveal(matching, 100, { auto: true });
  if (matching.length === 0) return <Empty icon="search" title="No user matches" />;
  return (
    <>
      <Table
        label="Users"
        columns={[
          "Name|main",
          "Signs in with|wide",
          "Valid for|wide",
          "Rules|number",
          "Created|wide number",
        ]}
      >
        {shown.map((user) => (
          <tr key={user.name} class="linked">
            <td>
              <div class="row">
                <a class="row-link" href={href(["users", user.name])}>
                  <Marked text={user.name} query={query} />
                </a>
                {user.administrator && <Badge tone="info">Administrator</Badge>}
              </div>
            </td>
            <td class="wide tight">A {secretOf(user)}</td>
            <td class="wide tight">{reachOf(user)}</td>
            <td class="number muted">{user.rules?.length ?? 0}</td>
            <td class="wide number muted">
              <Time at={user.created} />
            </td>
          </tr>
        ))}
      </Table>
      {more}
    </>
  );
}

function Users() {
  const loaded = useLoad(listUsers, []);
  const q = parameter("q");
  return (
    <>
      <div class="toolbar">
        <Search label="Search users" {...inAddress("q")} />
        <Button look="primary" icon="key" href={href(["connect", "credentials"])}>
          Generate credentials
        </Button>
      </div>
      <Card flush>
        <Await on={loaded}>
          {({ users = [] }) => <UserTable users={users} query={q.trim()} />}
        </Await>
      </Card>
    </>
  );
}

export function UsersPage() {
  return (
    <Page title="Users" lead="The people and applications that may sign in.">
      <ForAdministrators>
        <Users />
      </ForAdministrators>
    </Page>
  );
}

interface ActionsProps {
  user: User;
  onRotated(credentials: Credentials): void;
  onRemoved(outcome: KafkaOutcome): void;
}

function Actions({ user, onRotated, onRemoved }: ActionsProps) {
  const [asking, setAsking] = useState<"rotate" | "remove">();
  const close = () => setAsking(undefined);
  const secret = secretOf(user);
  return (
    <>
      <Button icon="refresh" onClick={() => setAsking("rotate")}>
        Replace {secret}
      </Button>
      <Button icon="trash" onClick={() => setAsking("remove")}>
        Remove user
      </Button>
      {/* Replacing one's own password ends the session, and a refresh would hide the new one. */}
      {asking === "rotate" && (
        <Dialog
          title={`Replace the ${secret} of ${user.name}?`}
          confirm="Replace"
          danger
          stay
          onConfirm={async () => onRotated(await rotateUser(user.name))}
          onClose={close}
        >
          <p>The present one stops working, and the new one is shown once.</p>
        </Dialog>
      )}
      {asking === "remove" && (
        <Dialog
          title={`Remove ${user.name}?`}
          confirm="Remove"
          danger
          onConfirm={async () => onRemoved((await removeUser(user.name)).kafka)}
          onClose={close}
        >
          <p>It can no longer sign in, and its rules go with it. This cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}

export function UserPage({ name }: { name: string }) {
  const [credentials, setCredentials] = useState<Credentials>();
  const [unfinished, setUnfinished] = useState<KafkaOutcome>();
  const loaded = useLoad(() => getUser(name), [name]);
  const endpoints = useLoad(getEndpoints, []);
  const user = loaded.data;
  const removed = (outcome: KafkaOutcome) => {
    if (outcome.state === "manual") return setUnfinished(outcome);
    toast(`Removed ${name}`);
    navigate(href(["users"]));
  };
  return (
    <Page
      title={name}
      trail={[["Users", href(["users"])]]}
      badges={user?.administrator && <Badge tone="info">Administrator</Badge>}
      lead={user && `Signs in with a ${secretOf(user)}. ${reachOf(user)}.`}
      actions={
        user &&
        !credentials && <Actions user={user} onRotated={setCredentials} onRemoved={removed} />
      }
    >
      {credentials ? (
        <Secrets credentials={credentials} endpoints={endpoints.data} />
      ) : unfinished ? (
        <BrokerNote outcome={unfinished} />
      ) : (
        <Await on={loaded}>{({ rules = [] }) => <RuleEditor rules={rules} user={name} />}</Await>
      )}
    </Page>
  );
}
