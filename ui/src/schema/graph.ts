// Follows references in both directions from one version, and gives each version a place.
import { getVersion } from "../api/calls";
import { unless } from "../api/request";
import type { FullVersion, VersionKey } from "../api/types";

const MOST_NODES_A_SIDE = 70;
const ACCESS_DENIED = 40301;

export interface GraphNode extends VersionKey {
  /** Absent if the user may not read it. */
  details?: FullVersion;
  /** Negative for what uses the centre, positive for what it uses. */
  column: number;
  /** From the middle of the column. */
  row: number;
}

export interface Graph {
  nodes: GraphNode[];
  /** From the version that refers to the one referred to. */
  edges: [GraphNode, GraphNode][];
  /** Some versions were left out. */
  partial: boolean;
}

export const keyOf = ({ subject, version }: VersionKey) => `${version} ${subject}`;

const nodeOf = ({ subject, version }: VersionKey) => ({ subject, version, column: 0, row: 0 });

async function explore(centre: GraphNode, step: 1 | -1, signal: AbortSignal): Promise<Graph> {
  const found = new Map<string, GraphNode>();
  const links: Graph["edges"] = [];
  let partial = false;
  for (let frontier = [centre]; frontier.length > 0; ) {
    const next: GraphNode[] = [];
    for (const near of frontier) {
      for (const key of near.details?.[step > 0 ? "references" : "referencedBy"] ?? []) {
        if (!found.has(keyOf(key)) && found.size < MOST_NODES_A_SIDE) {
          const node = nodeOf(key);
          found.set(keyOf(key), node);
          next.push(node);
        }
        const far = found.get(keyOf(key));
        if (far) links.push([near, far]);
        else partial = true;
      }
    }
    const load = async (node: GraphNode) => {
      node.details = await unless([ACCESS_DENIED], getVersion(node, signal));
    };
    await Promise.all(next.map(load));
    frontier = next;
  }
  // Each goes beyond everything that leads to it, so that every arrow points the same way.
  for (let round = 0; round < found.size; round++) {
    for (const [near, far] of links) {
      far.column = step * Math.max(step * far.column, step * near.column + 1);
    }
  }
  const edges = step > 0 ? links : links.map(([near, far]): Graph["edges"][0] => [far, near]);
  return { nodes: [...found.values()], edges, partial };
}

export async function loadGraph(key: VersionKey, signal: AbortSignal): Promise<Graph> {
  const centre = { ...nodeOf(key), details: await getVersion(key, signal) };
  const [users, used] = await Promise.all([
    explore(centre, -1, signal),
    explore(centre, 1, signal),
  ]);
  const nodes = [centre, ...users.nodes, ...used.nodes];
  for (const node of nodes) {
    const column = nodes.filter((other) => other.column === node.column);
    node.row = column.indexOf(node) - (column.length - 1) / 2;
  }
  return { nodes, edges: [...users.edges, ...used.edges], partial: users.partial || used.partial };
}
