import { useLayoutEffect, useRef } from "preact/hooks";
import type { FullVersion, Reference, VersionKey } from "../api/types";
import { StateBadge } from "../components/labels";
import { useReveal } from "../components/reveal";
import { Await, Empty } from "../components/states";
import { useLoad } from "../load";
import { href, schemaHref } from "../router";
import { type Graph, type GraphNode, keyOf, loadGraph } from "./graph";
import { versionLabel } from "./versions";

const NODE = { width: 196, height: 52 };
const PITCH = { x: 260, y: 68 };
const MARGIN = 28;

function Drawing({ graph }: { graph: Graph }) {
  const frame = useRef<HTMLElement>(null);
  const firstColumn = Math.min(...graph.nodes.map((node) => node.column));
  const firstRow = Math.min(...graph.nodes.map((node) => node.row));
  const left = (node: GraphNode) => MARGIN + (node.column - firstColumn) * PITCH.x;
  const top = (node: GraphNode) => MARGIN + (node.row - firstRow) * PITCH.y;
  const width = Math.max(...graph.nodes.map(left)) + NODE.width + MARGIN;
  const height = Math.max(...graph.nodes.map(top)) + NODE.height + MARGIN;
  const arrow = ([from, to]: Graph["edges"][0]) => {
    const [x1, y1] = [left(from) + NODE.width, top(from) + NODE.height / 2];
    const [x2, y2] = [left(to) - 2, top(to) + NODE.height / 2];
    const bend = (PITCH.x - NODE.width) / 2;
    const curve = `H${x2 - 2 * bend}C${x2 - bend} ${y1} ${x2 - bend - 6} ${y2} ${x2 - 6} ${y2}`;
    return `M${x1} ${y1}${curve}H${x2}m-5-4 5 4-5 4`;
  };
  useLayoutEffect(() => {
    const [view, centre] = [frame.current, graph.nodes[0]];
    if (!view || !centre) return;
    view.scrollTo(
      left(centre) - (view.clientWidth - NODE.width) / 2,
      top(centre) - (view.clientHeight - NODE.height) / 2,
    );
  }, [graph]);
  return (
    <figure class="graph" ref={frame} aria-label="Graph of references">
      <div style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          {graph.edges.map((edge) => (
            <path
              key={edge.map(keyOf).join()}
              class={edge.some((node) => node.column === 0) ? "direct" : undefined}
              d={arrow(edge)}
            />
          ))}
        </svg>
        {graph.nodes.map((node) => (
          <a
            key={keyOf(node)}
            href={href(["schemas", node.subject], { version: node.version, tab: "references" })}
            title={node.subject}
            aria-current={node.column === 0}
            style={{
              left: `${left(node)}px`,
              top: `${top(node)}px`,
              width: `${NODE.width}px`,
              height: `${NODE.height}px`,
            }}
          >
            <strong class="clipped">
              <bdi>{node.subject}</bdi>
            </strong>
            <small class="row">
              {versionLabel(node.details ?? node)}
              {node.details && <StateBadge of={node.details} />}
            </small>
          </a>
        ))}
      </div>
    </figure>
  );
}

function Surroundings({ of }: { of: VersionKey }) {
  const graph = useLoad((signal) => loadGraph(of, signal), [keyOf(of)]);
  return (
    <>
      <Await on={graph}>{(loaded) => <Drawing graph={loaded} />}</Await>
      <p class="caption">
        An arrow leads from a schema to one that it uses.
        {graph.data?.partial && " Only the nearest are drawn: select one to see what surrounds it."}
      </p>
    </>
  );
}

function Links({ title, keys }: { title: string; keys: (VersionKey & Partial<Reference>)[] }) {
  const [shown, more] = useReveal(keys, 12);
  return (
    <div class="stack close">
      <h3>{title}</h3>
      {keys.length === 0 && <p class="muted">No schema.</p>}
      <ul class="stack close" aria-label={title}>
        {shown.map((key) => (
          <li key={keyOf(key)}>
            <a href={schemaHref(key.subject, key.version)}>{key.subject}</a>{" "}
            <span class="muted">
              v{key.version}
              {key.name && key.name !== key.subject && `, as ${key.name}`}
            </span>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

export function References({ version }: { version: FullVersion }) {
  const { references = [], referencedBy = [] } = version;
  if (references.length + referencedBy.length === 0) {
    return (
      <Empty icon="link" title="This version stands alone">
        It uses no type from another schema, and no schema uses it.
      </Empty>
    );
  }
  return (
    <>
      <Surroundings of={version} />
      <div class="columns padded">
        <Links title="Used by" keys={referencedBy} />
        <Links title="Uses" keys={references} />
      </div>
    </>
  );
}
