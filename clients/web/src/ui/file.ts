export function saveFile(name: string, contents: Blob): void {
  const file = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href: file, download: name }).click();
  // The browser may still be asking where to save it.
  setTimeout(() => URL.revokeObjectURL(file), 60_000);
}
