export function saveFile(name: string, contents: Blob): void {
  const file = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href: file, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(file), 60_000); // the browser may yet ask where to save it
}
