import { getDefaultLevel, getInfo } from "../api/calls";
import type { Info } from "../api/types";
import { Badge } from "../components/labels";
import { Card, Facts, Page, Table } from "../components/layout";
import { Await, Notice } from "../components/states";
import { useLoad } from "../load";
import { href } from "../router";
import { LevelForm } from "../schema/compatibility";
import { useSession } from "../session";
import { capitalize, count } from "../text/words";

function Nodes({ nodes }: { nodes: Info["nodes"] }) {
  return (
    <Table label="Nodes" columns={["Address|main", "Role", "Status", "Behind by|wide number"]}>
      {nodes.map((node) => (
        <tr key={node.url}>
          <td>
            <code>{node.url}</code>{" "}
            {node.self && nodes.length > 1 && <span class="muted">(this one)</span>}
          </td>
          <td class="tight">{node.role === "unreachable" ? "" : capitalize(node.role)}</td>
          <td class="tight">
            {node.role === "unreachable" ? (
              <Badge tone="bad">Unreachable</Badge>
            ) : (
              <Badge tone={node.ready ? "good" : "warning"}>
                {node.ready ? "Ready" : "Not ready"}
              </Badge>
            )}
          </td>
          <td class="wide number muted">
            {node.role === "follower" && count(node.lag ?? 0, "record")}
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Status({ info }: { info: Info }) {
  const { counts, kafka, nodes } = info;
  const figures = Object.entries({
    ...(counts && {
      Schemas: counts.subjects,
      Versions: counts.versions,
      "Schema IDs": counts.schemas,
    }),
    "Nodes ready": nodes.filter((node) => node.ready).length,
  });
  const takesWrites = info.writable || nodes.some((node) => node.role === "primary");
  return (
    <>
      {!takesWrites && (
        <Notice tone="warning" title="Changes are not being accepted">
          Reads go on, so running producers and consumers are not affected.
        </Notice>
      )}
      <dl class="figures">
        {figures.map(([name, value = 0]) => (
          <div key={name} class="card">
            <dt>{name}</dt>
            <dd>{value.toLocaleString("en")}</dd>
          </div>
        ))}
      </dl>
      <Card title="Nodes" flush>
        <Nodes nodes={nodes} />
      </Card>
      <Card title="Setup">
        <Facts
          of={[
            ["Tenet", info.version],
            [
              "Storage",
              info.store === "kafka"
                ? `The Kafka topic ${kafka?.topic}`
                : "SQLite, on this node's disk",
            ],
            ["Cluster ID", <code key="id">{info.id}</code>],
            ["Kafka", kafka ? <code>{kafka.bootstrap}</code> : "Not attached"],
            ["Sign-in", info.signIn ? "On" : "Off: whoever can connect may do anything"],
            ["TLS", info.tls ? "On" : "Off"],
            [
              "See also",
              <span key="links" class="summary">
                <a href="/openapi.json">OpenAPI document</a>
                <a href="/metrics">Metrics</a>
                <a href={href(["assets", "licences.txt"])} target="_blank" rel="noreferrer">
                  Licences of bundled packages
                </a>
              </span>,
            ],
          ]}
        />
      </Card>
    </>
  );
}

export function ClusterPage() {
  const { administrator = false } = useSession();
  const info = useLoad(getInfo, [], { repeatMs: 5000 });
  const config = useLoad(getDefaultLevel, []);
  return (
    <Page title="Cluster" lead="How this registry is running, and its defaults.">
      <Await on={info}>{(loaded) => <Status info={loaded} />}</Await>
      <Card title="Default compatibility">
        <Await on={config}>
          {({ compatibilityLevel: level }) => (
            <LevelForm key={level} level={level} editable={administrator} />
          )}
        </Await>
      </Card>
    </Page>
  );
}
