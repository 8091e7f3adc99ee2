/** Hands a file to the browser. Its name stays in the list of downloads, so it never holds personal data. */
export function saveFile(name: string, type: string, parts: BlobPart[]) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
