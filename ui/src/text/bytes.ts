export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

/** Offsets, bytes and their printable characters, eight bytes a line. */
export function hexDump(bytes: Uint8Array): string {
  const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");
  const shown = (byte: number) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : ".");
  const lines = [];
  for (let start = 0; start < bytes.length; start += 8) {
    const row = [...bytes.subarray(start, start + 8)];
    const digits = row.map((byte) => hex(byte, 2)).join(" ");
    lines.push(`${hex(start, 4)}  ${digits.padEnd(23)}  ${row.map(shown).join("")}`);
  }
  return lines.join("\n");
}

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

/** The value of an HTTP Authorization header. */
export function basicAuthorization(name: string, password: string): string {
  return `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`${name}:${password}`)))}`;
}
