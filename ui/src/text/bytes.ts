export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

export const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");

export const hexBytes = (bytes: Iterable<number>) =>
  Array.from(bytes, (byte) => hex(byte, 2)).join(" ");

/** Offsets, bytes and their printable characters, eight bytes a line. */
export function hexDump(bytes: Uint8Array): string {
  const shown = (byte: number) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : ".");
  const lines = [];
  for (let start = 0; start < bytes.length; start += 8) {
    const row = [...bytes.subarray(start, start + 8)];
    lines.push(`${hex(start, 4)}  ${hexBytes(row).padEnd(23)}  ${row.map(shown).join("")}`);
  }
  return lines.join("\n");
}

/** The value of an HTTP Authorization header. */
export function basicAuthorization(name: string, password: string): string {
  return `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`${name}:${password}`)))}`;
}
