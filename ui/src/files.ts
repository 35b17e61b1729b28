// Files on the user's own disk.

/** A file's text as editors save it: UTF-8, or UTF-16 with a byte order mark. */
export async function readText(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const mark = `${bytes[0]},${bytes[1]}`;
  const encoding = mark === "255,254" ? "utf-16le" : mark === "254,255" ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`${file.name} is not text in UTF-8. Save it in that encoding and try again.`);
  }
}

export function download(name: string, content: BlobPart) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name.replace(/[^\p{L}\p{N}._@-]+/gu, "_").replace(/^[._]+/, "");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
