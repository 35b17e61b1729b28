import type { Subject, Version } from "../api/types";

export function versionLabel({ name, version }: Pick<Version, "name" | "version">): string {
  return name || `v${version}`;
}

export const latestOf = (subject: Subject) => subject.versions.find(({ deleted }) => !deleted);

/** Versions that have not been listed yet may be live. */
export const allRemoved = (subject: Subject) => !subject.next && !latestOf(subject);
